heddle_program_test(hip.language language.hip ENGINES simd)
heddle_program_test(hip.wavefronts.32 wavefronts.hip ENGINES simd reference FLAGS -DLANES=32)
heddle_program_test(hip.wavefronts.64 wavefronts.hip ENGINES simd reference FLAGS -DLANES=64 --offload-arch=gfx90a:xnack-)
heddle_run_test(hip.wavefronts.64.sse4.2 hip.wavefronts.64.O2 ENGINES simd ENVIRONMENT HEDDLE_ISA=sse4.2)
heddle_program_test(hip.libraries libraries.hip ENGINES simd FLAGS --offload-arch=gfx942 -lhipblas -lhipfft -lhiprand)
heddle_run_test(hip.wavefronts.64.O2 hip.wavefronts.64.O2 CHECK)

# The other languages with warps of 64.
heddle_program_test(hip.ompx warps_in_ompx.c ENGINES simd reference ENVIRONMENT HEDDLE_WARP_SIZE=64)
foreach(name critical_and_atomics generic_serial_between_parallel reductions_mixed)
  heddle_run_test(hip.openmp.${name} acceptance.${name}.O2 ENGINES simd reference ENVIRONMENT HEDDLE_WARP_SIZE=64)
endforeach()
