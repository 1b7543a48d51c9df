# Each program compares a device result with a plain host computation. All of them run on the SIMD engine.
file(GLOB sources CONFIGURE_DEPENDS openmp/*.c ompx/*.c)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  heddle_program_test(acceptance.${name} ${source} OPTIMIZE O0 O2 ENGINES auto simd reference FLAGS -g)
endforeach()

file(GLOB sources CONFIGURE_DEPENDS opencl/*.c)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(acceptance_${name} ${source})
  heddle_opencl_test(acceptance.${name} acceptance_${name} simd reference)
endforeach()
