# The OpenCL driver, as a program sees it through the loader.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
add_library(opencl_support STATIC support.c)
target_link_libraries(opencl_support PUBLIC unit_support)
target_include_directories(opencl_support PUBLIC ..)
target_compile_definitions(opencl_support PUBLIC TEST_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")

function(opencl_test name)
  add_executable(opencl_${name} ${name}.c)
  target_link_libraries(opencl_${name} PRIVATE opencl_support)
  heddle_opencl_test(opencl.${name} opencl_${name} ${ARGN})
endfunction()

foreach(name buffers ending_threads events forks platform programs)
  opencl_test(${name} auto)
endforeach()
foreach(name built_ins launches sub_groups)
  opencl_test(${name} simd reference)
endforeach()

heddle_opencl_test(opencl.sub_groups.64 opencl_sub_groups simd reference)
set_property(TEST opencl.sub_groups.64.simd opencl.sub_groups.64.reference APPEND PROPERTY ENVIRONMENT HEDDLE_WARP_SIZE=64)

add_test(NAME opencl.every_built_in COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/every_built_in.sh
  ${HEDDLE_CLANG} ${PROJECT_BINARY_DIR}/src/device/library_opencl.bc ${HEDDLE_LIBCLC} $<TARGET_FILE:heddle_opencl>)
