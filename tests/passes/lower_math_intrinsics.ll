; Transcendental functions go to the device library, one component at a time, and a root is never an estimate.
; RUN: --passes lower_math_intrinsics
; CHECK-COUNT-2: call float @__nv_sinf(
; CHECK: call double @__nv_fmod(double %x, double %x)
; CHECK: call double @llvm.sqrt.f64(
define void @kernel(<2 x float> %pair, double %x) {
  %sines = call <2 x float> @llvm.sin.v2f32(<2 x float> %pair)
  %rest = frem double %x, %x
  %root = call fast double @llvm.sqrt.f64(double %x)
  ret void
}
