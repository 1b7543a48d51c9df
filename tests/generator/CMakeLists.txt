set(trials ${CMAKE_CURRENT_BINARY_DIR}/trials)
file(MAKE_DIRECTORY ${trials})

add_executable(heddle_fuzz
  arrays.c calls.c control.c cooperation.c expressions.c generator.c groups.c handovers.c in_step.c indices.c
  kernels.c locals.c locks.c main.c ordered.c own_barriers.c plan.c program.c scratch.c signals.c statements.c
  surroundings.c trial.c wait_loops.c warps.c)
set_target_properties(heddle_fuzz PROPERTIES
  OUTPUT_NAME heddle-fuzz RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(heddle_fuzz PRIVATE FUZZ_HEDDLE="$<TARGET_FILE:heddle_cli>"
  FUZZ_SOURCE_DIR="${CMAKE_CURRENT_SOURCE_DIR}" FUZZ_OUTPUT_DIR="${trials}")
target_link_libraries(heddle_fuzz PRIVATE heddle_base)
# `heddle check` does not start without the OpenCL driver.
add_dependencies(heddle_fuzz heddle_cli heddle_omptarget heddle_opencl)

# Two batches: one is built at -O2 and one at -O0.
add_test(NAME generator.quick COMMAND heddle_fuzz run 1 20)
set_tests_properties(generator.quick PROPERTIES PROCESSORS 2 TIMEOUT 600)
add_test(NAME generator.sweep COMMAND heddle_fuzz sweep 2 6)
