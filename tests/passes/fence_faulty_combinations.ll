; A choice of bits is fenced where the CPU has ternary logic, and only there.
; RUN: --passes fence_faulty_combinations --isa avx512
; CHECK: %both = or
; CHECK: call <4 x float> @llvm.arithmetic.fence
; RUN: --passes fence_faulty_combinations --isa avx2 | AVX2
; AVX2-NOT: llvm.arithmetic.fence
define <4 x i32> @kernel(<4 x i32> %x, <4 x i32> %y) {
  %low = and <4 x i32> %x, splat (i32 15)
  %high = and <4 x i32> %y, splat (i32 -16)
  %both = or <4 x i32> %low, %high
  ret <4 x i32> %both
}
