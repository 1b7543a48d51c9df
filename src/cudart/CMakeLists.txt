# CUDA's runtime, and around it a folder that build systems take for a CUDA toolkit.
#
# CMake gives a program no run path to a toolkit. So the library has no soname, and a linker script stands for it, by
# which programs come to name it with its whole path. They could otherwise load NVIDIA's.
set(toolkit ${HEDDLE_PRIVATE_DIR}/cuda)
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(heddle_cudart SHARED ${sources})
set_target_properties(heddle_cudart PROPERTIES
  OUTPUT_NAME heddle-cuda NO_SONAME ON LIBRARY_OUTPUT_DIRECTORY ${HEDDLE_PRIVATE_DIR})
target_link_options(heddle_cudart PRIVATE LINKER:-Bsymbolic LINKER:-z,nodelete ${HEDDLE_NO_UNDEFINED})
target_sources(heddle_cudart PRIVATE ../openmp/coverage.c)
target_link_libraries(heddle_cudart PRIVATE heddle_runtime_library heddle_base)
target_include_directories(heddle_cudart PRIVATE ${HEDDLE_PRIVATE_DIR}/hip/include)
export_hip_names(heddle_cudart)

file(MAKE_DIRECTORY ${toolkit}/bin ${toolkit}/nvvm/libdevice)
file(CREATE_LINK ../../../../bin/heddle ${toolkit}/bin/nvcc SYMBOLIC)
# Objects from clang need libomp for -fopenmp, also where g++ links them.
foreach(library libcudart.so libcudart_static.a)
  file(CONFIGURE OUTPUT ${toolkit}/lib64/${library} CONTENT "INPUT(../../libheddle-cuda.so AS_NEEDED(\"${HEDDLE_OPENMP}\"))\n")
endforeach()
foreach(library libcudadevrt.a libculibos.a libcuda.a libnvToolsExt.a)
  file(CONFIGURE OUTPUT ${toolkit}/lib64/${library} CONTENT "!<arch>\n")
endforeach()

file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} include/*)
foreach(header IN LISTS headers)
  configure_file(${header} ${toolkit}/${header} COPYONLY)
endforeach()
foreach(header heddle_intrinsics.h heddle_math_list.h)
  configure_file(../clang/include/${header} ${toolkit}/include/${header} COPYONLY)
endforeach()
file(CONFIGURE OUTPUT ${toolkit}/include/nvToolsExt.h CONTENT "#include \"nvtx3/nvToolsExt.h\"\n")
# Programs include these for what cuda_runtime.h has anyway.
foreach(name builtin_types channel_descriptor cuda_occupancy cuda_surface_types cuda_texture_types
    surface_functions surface_indirect_functions surface_types texture_fetch_functions texture_indirect_functions
    cuda_device_runtime_api cuda_profiler_api device_atomic_functions device_functions
    device_launch_parameters device_types host_config math_functions sm_20_atomic_functions sm_20_intrinsics
    sm_30_intrinsics sm_32_atomic_functions sm_32_intrinsics sm_35_intrinsics sm_60_atomic_functions sm_61_intrinsics)
  file(CONFIGURE OUTPUT ${toolkit}/include/${name}.h CONTENT "#include \"cuda_runtime.h\"\n")
endforeach()
