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

foreach(name buffers commands ending_threads events forks images platform programs shared_memory spirv)
  opencl_test(${name} auto)
endforeach()
foreach(name built_ins extensions launches sub_groups)
  opencl_test(${name} simd reference)
endforeach()

heddle_opencl_test(opencl.sub_groups.64 opencl_sub_groups simd reference)
set_property(TEST opencl.sub_groups.64.simd opencl.sub_groups.64.reference APPEND PROPERTY ENVIRONMENT HEDDLE_WARP_SIZE=64)

add_custom_command(OUTPUT spirv.spv DEPENDS spirv.cl VERBATIM
  COMMAND ${HEDDLE_CLANG} --target=spirv64 -cl-std=CL3.0 -O1 -c ${CMAKE_CURRENT_SOURCE_DIR}/spirv.cl -o spirv.spv)
target_sources(opencl_spirv PRIVATE spirv.spv)
target_compile_definitions(opencl_spirv PRIVATE SPIRV_MODULE="${CMAKE_CURRENT_BINARY_DIR}/spirv.spv")
set_tests_properties(opencl.spirv.auto PROPERTIES SKIP_RETURN_CODE 77)

if(NOT HEDDLE_SANITIZE)
  opencl_test(bound_host auto)
  target_compile_options(opencl_bound_host PRIVATE -fopenmp)
  target_link_options(opencl_bound_host PRIVATE -fopenmp)
  heddle_run_test(opencl.images opencl_images CHECK)
  heddle_run_test(opencl.shared_memory opencl_shared_memory CHECK ARGUMENTS "*_take_turns")
endif()

add_test(NAME opencl.every_built_in COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/every_built_in.sh ${HEDDLE_CLANG}
  $<TARGET_FILE:heddle_cli> ${PROJECT_BINARY_DIR}/src/device/library_opencl.bc
  ${PROJECT_BINARY_DIR}/src/device/library_opencl_extensions.bc ${HEDDLE_LIBCLC})
