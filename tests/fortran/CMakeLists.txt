foreach(name loops mapping runtime strides)
  heddle_program_test(fortran.${name} ${name}.f90 ENGINES simd
    FLAGS ${CMAKE_CURRENT_SOURCE_DIR}/support.f90 -fdo-concurrent-to-openmp=device)
  heddle_run_test(fortran.${name}.O2 fortran.${name}.O2 CHECK)
endforeach()
