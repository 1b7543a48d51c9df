# HIP: CUDA's headers and libraries under other names, in a folder that build systems take for ROCm.
set(root ${HEDDLE_PRIVATE_DIR}/hip)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS names.txt translate.py)
execute_process(COMMAND ${HEDDLE_HIP_TRANSLATE} headers ${HEDDLE_CLANG} ${HEDDLE_PRIVATE_DIR}/cuda/include ${root}/include/heddle-hip
  COMMAND_ERROR_IS_FATAL ANY)
file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} include/* bin/*)
foreach(file IN LISTS files)
  configure_file(${file} ${root}/${file} COPYONLY)
endforeach()

function(forward header)
  list(JOIN ARGN ">\n#include <" names)
  file(CONFIGURE OUTPUT ${root}/include/${header} CONTENT "#include <${names}>\n")
endfunction()

foreach(name hip_common hip_version hip_vector_types hip_texture_types channel_descriptor device_functions driver_types
    library_types math_functions surface_types texture_types hip_profile)
  forward(hip/${name}.h hip/hip_runtime.h)
endforeach()
forward(hip/hip_complex.h heddle-hip/cuComplex.h)
forward(hip/hip_math_constants.h heddle-hip/math_constants.h)
forward(hip/hip_fp16.h heddle-hip/cuda_fp16.h)
forward(hip/hip_bf16.h heddle-hip/cuda_bf16.h)
forward(hip/hip_cooperative_groups.h hip/hip_runtime.h heddle-hip/cooperative_groups/reduce.h)
forward(hipblas.h hipblas/hipblas.h)
foreach(folder "" hiprand/)
  forward(${folder}hiprand.h heddle-hip/curand.h)
  forward(${folder}hiprand_kernel.h heddle-hip/curand_kernel.h)
endforeach()
foreach(name fft sparse)
  forward(hip${name}.h heddle-hip/cu${name}.h)
  forward(hip${name}/hip${name}.h heddle-hip/cu${name}.h)
endforeach()
foreach(header
    config hipcub_version util_allocator util_ptx util_type
    block/block_adjacent_difference block/block_discontinuity block/block_exchange block/block_histogram block/block_load
    block/block_merge_sort block/block_radix_sort block/block_reduce block/block_scan block/block_shuffle block/block_store
    device/device_histogram device/device_merge_sort device/device_partition device/device_radix_sort device/device_reduce
    device/device_run_length_encode device/device_scan device/device_segmented_radix_sort device/device_segmented_reduce
    device/device_select iterator/constant_input_iterator iterator/counting_input_iterator
    iterator/transform_input_iterator thread/thread_operators warp/warp_reduce warp/warp_scan)
  forward(hipcub/${header}.hpp hipcub/hipcub.hpp)
endforeach()
forward(thrust/system/hip/execution_policy.h thrust/execution_policy.h)

foreach(name hipcc amdclang++)
  file(CREATE_LINK ../../../../bin/heddle ${root}/bin/${name} SYMBOLIC)
endforeach()

# Linker scripts, as in CUDA's folder.
file(CONFIGURE OUTPUT ${root}/lib/libamdhip64.so CONTENT "INPUT(../../libheddle-cuda.so AS_NEEDED(\"${HEDDLE_OPENMP}\"))\n")
foreach(name blas rand fft sparse)
  file(CONFIGURE OUTPUT ${root}/lib/libhip${name}.so CONTENT "INPUT(../../libheddle-cu${name}.so)\n")
endforeach()

foreach(package hip hip-lang hipblas hiprand hipfft hipsparse hipcub rocthrust)
  configure_file(cmake/config.cmake ${root}/lib/cmake/${package}/${package}-config.cmake COPYONLY)
  configure_file(cmake/version.cmake ${root}/lib/cmake/${package}/${package}-config-version.cmake COPYONLY)
endforeach()
