# cuBLAS, cuRAND, cuFFT and cuSPARSE. As for the runtime, a linker script in the toolkit's folder stands for each.
pkg_check_modules(OPENBLAS REQUIRED IMPORTED_TARGET openblas)

function(add_math_library name)
  add_library(heddle_${name} SHARED ${ARGN})
  set_target_properties(heddle_${name} PROPERTIES
    OUTPUT_NAME heddle-${name} NO_SONAME ON LIBRARY_OUTPUT_DIRECTORY ${HEDDLE_PRIVATE_DIR})
  target_link_options(heddle_${name} PRIVATE LINKER:-Bsymbolic LINKER:-z,nodelete ${HEDDLE_NO_UNDEFINED})
  # By its name, as the runtime has no soname and its path changes when it is installed.
  target_link_directories(heddle_${name} PRIVATE ${HEDDLE_PRIVATE_DIR})
  target_link_libraries(heddle_${name} PRIVATE -lheddle-cuda heddle_runtime_library heddle_base m)
  add_dependencies(heddle_${name} heddle_cudart)
  export_hip_names(heddle_${name})
  foreach(library lib${name}.so lib${name}_static.a)
    file(CONFIGURE OUTPUT ${HEDDLE_PRIVATE_DIR}/cuda/lib64/${library} CONTENT "INPUT(../../libheddle-${name}.so)\n")
  endforeach()
endfunction()

file(GLOB sources CONFIGURE_DEPENDS blas/*.c)
add_math_library(cublas ${sources})
target_link_libraries(heddle_cublas PRIVATE PkgConfig::OPENBLAS)
add_math_library(curand random.c)
add_math_library(cufft fft/lines.cpp fft/plans.c fft/transform.c)
add_math_library(cusparse sparse/calls.c sparse/product.c)
file(CONFIGURE OUTPUT ${HEDDLE_PRIVATE_DIR}/cuda/include/cusparse_v2.h CONTENT "#include \"cusparse.h\"\n")
file(CONFIGURE OUTPUT ${HEDDLE_PRIVATE_DIR}/cuda/include/cublas_api.h CONTENT "#include \"cublas_v2.h\"\n")
