; An intrinsic with two results becomes a call that stores one of them.
; RUN: --passes lower_library_intrinsics
; CHECK: [[EXPONENT:%.+]] = alloca i32
; CHECK: call float @__nv_frexpf(float %x, ptr [[EXPONENT]])
; CHECK: load i32, ptr [[EXPONENT]]
; CHECK: call i64 @__nv_llroundf(float %x)
define void @kernel(float %x) {
  %parts = call { float, i32 } @llvm.frexp.f32.i32(float %x)
  %whole = call i64 @llvm.lround.i64.f32(float %x)
  ret void
}
