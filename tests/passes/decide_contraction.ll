; A product is fused into its only sum where the CPU can, and the code generator is left no choice.
; RUN: --passes decide_contraction --isa avx2
; CHECK: call float @llvm.fma.f32(float %a, float %b, float %c)
; CHECK-NOT: contract
; RUN: --passes decide_contraction --isa sse4.2 | UNFUSED
; UNFUSED-LABEL: define
; UNFUSED-NOT: {{fma|contract}}
; UNFUSED: fadd float
define float @kernel(float %a, float %b, float %c) {
  %product = fmul contract float %a, %b
  %sum = fadd contract float %product, %c
  ret float %sum
}
