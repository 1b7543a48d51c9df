; libdevice hears the architecture, that roots are to be exact, and that subnormal numbers are kept.
; RUN: --passes answer_reflection --arch sm_90
; CHECK: call void @use(i32 900, i32 1, i32 0)
@architecture = constant [12 x i8] c"__CUDA_ARCH\00"
@roots = constant [17 x i8] c"__CUDA_PREC_SQRT\00"
@flushing = constant [11 x i8] c"__CUDA_FTZ\00"

define void @kernel() {
  %first = call i32 @__nvvm_reflect(ptr @architecture)
  %second = call i32 @__nvvm_reflect(ptr @roots)
  %third = call i32 @__nvvm_reflect(ptr @flushing)
  call void @use(i32 %first, i32 %second, i32 %third)
  ret void
}

declare i32 @__nvvm_reflect(ptr)
declare void @use(i32, i32, i32)
