; Only the sum of a `simd` loop changes.
; RUN: --passes reveal_simd_sums --isa avx2
; CHECK: call float @llvm.fmuladd.f32(float %x, float %x, float %sum)
; CHECK: call float @llvm.fma.f32(float %x, float %product, float %x)
define float @kernel(float %x, i1 %goes_on) {
entry:
  br label %loop
loop:
  %sum = phi float [ 0.0, %entry ], [ %next_sum, %loop ]
  %product = phi float [ 0.0, %entry ], [ %next_product, %loop ]
  %next_sum = call float @llvm.fma.f32(float %x, float %x, float %sum)
  %next_product = call float @llvm.fma.f32(float %x, float %product, float %x)
  br i1 %goes_on, label %loop, label %done, !llvm.loop !0
done:
  ret float %next_sum
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.vectorize.enable", i1 true}
