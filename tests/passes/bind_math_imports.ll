; An import becomes SLEEF's function for a CPU with or without FMA, or the C library's.
; RUN: --passes bind_math_imports --isa avx2
; CHECK: call float @Sleef_finz_sinf1_u10purecfma(
; CHECK: call float @fmodf(
; RUN: --passes bind_math_imports --isa sse4.2 | OLD
; OLD: call float @Sleef_cinz_sinf1_u10purec(
define void @kernel(float %x) {
  call float @heddle.sleef.sinf.u10(float %x)
  call float @heddle.libm.fmodf(float %x, float %x)
  ret void
}

declare float @heddle.sleef.sinf.u10(float)
declare float @heddle.libm.fmodf(float, float)
