# The unit tests link these objects, to reach what the library does not export.
file(GLOB cuda_sources CONFIGURE_DEPENDS cuda/*.c)
add_library(heddle_runtime OBJECT ${cuda_sources}
  cache.c cache_directory.c cache_size.c compiler.c contexts.c dependencies.c files.c images.c job.c kernel.c
  manifest.c memory.c module.c profile.c runtime.c source.c tool.c
  bundle/includes.c bundle/lookup.c bundle/precompile.c bundle/record.c bundle/targets.c
  cpu/checked.c cpu/checked_arguments.c cpu/code.c cpu/context.S cpu/crashes.c cpu/device.c cpu/grid.c cpu/launch.c
  cpu/memory.c cpu/print.c cpu/services.c cpu/stacks.c cpu/workspace.c
  cpu/reference/barriers.c cpu/reference/engine.c cpu/reference/residents.c cpu/reference/scheduler.c
  cpu/reference/warp_operations.c
  cpu/simd/engine.c cpu/simd/meetings.c cpu/simd/parking.c cpu/simd/residents.c cpu/simd/thread_stacks.c)
set_source_files_properties(source.c PROPERTIES
  COMPILE_DEFINITIONS "HEDDLE_CLANG=\"${HEDDLE_CLANG}\";HEDDLE_LLVM_LINK=\"${HEDDLE_LLVM_LINK}\"")
execute_process(COMMAND ${HEDDLE_LLVM_CONFIG} --version OUTPUT_VARIABLE llvm_release)
string(REGEX MATCH "^[0-9]+\\.[0-9]+" llvm_release ${llvm_release})
set_source_files_properties(dependencies.c PROPERTIES
  COMPILE_DEFINITIONS "HEDDLE_LLVM_FOLDER=\"${HEDDLE_LLVM_PREFIX}/lib\";HEDDLE_LLVM_RELEASE=\"${llvm_release}\"")
target_link_libraries(heddle_runtime PUBLIC heddle_check heddle_traits heddle_base PkgConfig::XXHASH ${CMAKE_DL_LIBS})

heddle_add_library(heddle_runtime_library heddle-runtime ${HEDDLE_PRIVATE_DIR})
target_link_libraries(heddle_runtime_library PRIVATE heddle_runtime PUBLIC heddle)
if(HEDDLE_SANITIZE)
  # These switch stacks, which the two sanitizers cannot follow.
  file(GLOB switching cpu/reference/*.c cpu/simd/*.c cpu/services.c)
  set_source_files_properties(${switching} PROPERTIES COMPILE_OPTIONS -fno-sanitize=address,thread)
else()
  add_dependencies(heddle_runtime_library heddle_compile)
endif()
