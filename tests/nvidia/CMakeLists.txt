# The NVIDIA back end, against a stand-in for the driver. Tests that need the CUDA toolkit are skipped without it.
file(GLOB sources CONFIGURE_DEPENDS stand_in/*.c)
add_library(stand_in_driver SHARED ${sources})
set_target_properties(stand_in_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/driver)
target_link_libraries(stand_in_driver PRIVATE m Threads::Threads)

# nvidia_test(NAME COMMAND ... [NEEDS FIXTURE ...] [ENVIRONMENT VARIABLE=VALUE ...])
function(nvidia_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "COMMAND;NEEDS;ENVIRONMENT")
  set(environment "HEDDLE_DEVICE=device={kind(gpu)}" LD_LIBRARY_PATH=${CMAKE_CURRENT_BINARY_DIR}/driver
    HEDDLE_CACHE_DIR=${HEDDLE_TEST_CACHE} ${arg_ENVIRONMENT})
  add_test(NAME nvidia.${name} COMMAND ${arg_COMMAND})
  set_tests_properties(nvidia.${name} PROPERTIES
    FIXTURES_REQUIRED "${arg_NEEDS}" ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77 TIMEOUT ${HEDDLE_TEST_TIMEOUT})
endfunction()

set(on_stand_in ${CMAKE_CURRENT_SOURCE_DIR}/on_stand_in.sh)

# For a program that another folder builds at -O2.
function(openmp_on_stand_in name)
  nvidia_test(${name} COMMAND ${on_stand_in} ${HEDDLE_TEST_PROGRAMS}/${name}.O2 NEEDS ${name}.O2 ${ARGN})
endfunction()

function(opencl_on_stand_in name target)
  nvidia_test(${name} COMMAND ${on_stand_in} $<TARGET_FILE:heddle_cli> run $<TARGET_FILE:${target}>)
endfunction()

file(GLOB cases CONFIGURE_DEPENDS ../acceptance/*/*.c)
# The stand-in runs one block at a time, and does not keep a warp's lanes in step.
list(FILTER cases EXCLUDE REGEX "/waiting/(grid_barrier|volatile_sum)_")
# These need the checker, or what only the CPU has, or launch nothing.
list(FILTER cases EXCLUDE REGEX "/check_with_host/|/opencl/(context_property_value|image_planes|shared_virtual_memory)")
foreach(case IN LISTS cases)
  cmake_path(GET case STEM name)
  if(case MATCHES "/opencl/[^/]*$")
    opencl_on_stand_in(acceptance.${name} acceptance_${name})
  else()
    openmp_on_stand_in(acceptance.${name})
  endif()
endforeach()

foreach(name device.calls device.gpu_intrinsics device.loops device.on_demand device.parameters device.reductions
    device.regions device.static_locals device.synchronization host.objects math.without_headers
    repairs.declared_variables repairs.objects_cxx repairs.shared_variables_cxx)
  openmp_on_stand_in(${name})
endforeach()
openmp_on_stand_in(device.printing ENVIRONMENT EXPECTED=${PROJECT_SOURCE_DIR}/tests/device/printing.txt)
openmp_on_stand_in(host.devices ENVIRONMENT STAND_IN_GPUS=3)
opencl_on_stand_in(opencl.built_ins opencl_built_ins)
nvidia_test(opencl.buffers COMMAND heddle_cli run $<TARGET_FILE:opencl_buffers>)

add_executable(nvidia_opencl opencl.c)
set_target_properties(nvidia_opencl PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${HEDDLE_TEST_PROGRAMS})
target_link_libraries(nvidia_opencl PRIVATE opencl_support OpenCL)
opencl_on_stand_in(opencl nvidia_opencl)

add_executable(nvidia_output output.c ../../src/runtime/cuda/reports.c ../../src/runtime/cpu/print.c)
set_target_properties(nvidia_output PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${HEDDLE_TEST_PROGRAMS})
target_link_libraries(nvidia_output PRIVATE opencl_support OpenCL heddle_base)
nvidia_test(output COMMAND nvidia_output)

heddle_test_program(nvidia.kernels kernels.c -O2 -lm)
set(kernels ${HEDDLE_TEST_PROGRAMS}/nvidia.kernels)
nvidia_test(kernels COMMAND ${on_stand_in} ${kernels} NEEDS nvidia.kernels)
foreach(group order failures bundles code)
  nvidia_test(driver.${group} NEEDS nvidia.kernels host.unified_memory.O2
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/driver.sh ${group} ${kernels} ${HEDDLE_TEST_PROGRAMS}/host.unified_memory.O2
      $<TARGET_FILE:heddle_cli>)
endforeach()
nvidia_test(declarations COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/declarations.sh ${HEDDLE_CLANG})
