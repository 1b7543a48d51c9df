; A function that is neither defined nor built in is an error when the program is built.
; RUN: not --passes list_kernels,check_opencl_symbols
; CHECK: it calls missing, which it does not define
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @kernel() {
  call i64 @_Z13get_global_idj(i32 0)
  call void @missing()
  ret void
}

declare i64 @_Z13get_global_idj(i32)
declare void @missing()

!heddle.language = !{!90}
!90 = !{i32 1}
