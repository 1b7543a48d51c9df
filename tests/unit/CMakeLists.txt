# Tests of src/base, src/parallel and src/runtime by themselves. They need neither LLVM nor the compiler.

add_library(unit_support STATIC support.c)
target_link_libraries(unit_support PUBLIC heddle_base PkgConfig::CMOCKA)

# The runtime looks for the compiler beside itself, so each test has a folder in which to put a stand-in.
function(heddle_unit_test name)
  add_executable(unit_${name} ${name}.c)
  target_link_libraries(unit_${name} PRIVATE unit_support ${ARGN})
  set_target_properties(unit_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${name})
  add_test(NAME unit.${name} COMMAND unit_${name})
  set_tests_properties(unit.${name} PROPERTIES TIMEOUT ${HEDDLE_TEST_TIMEOUT})
endfunction()

heddle_unit_test(events)
heddle_unit_test(forks)
heddle_unit_test(settings)
heddle_unit_test(parallel heddle_parallel heddle_status)
foreach(name cache cache_directory dealing launch manifest memory module print reference)
  heddle_unit_test(${name} heddle_runtime heddle_context heddle_parallel heddle_status m)
endforeach()

target_link_options(unit_launch PRIVATE
  LINKER:--wrap=malloc,--wrap=calloc,--wrap=aligned_alloc,--wrap=mmap)

add_library(unit_kernel MODULE kernel_object.c)
set_target_properties(unit_kernel PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(unit_module PRIVATE KERNEL_OBJECT="$<TARGET_FILE:unit_kernel>")
add_dependencies(unit_module unit_kernel)
