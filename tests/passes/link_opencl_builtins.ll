; Built-in functions come from Heddle's own library, and from libclc.
; RUN: --passes link_opencl_builtins
; CHECK-DAG: define {{.*}} @_Z13get_global_idj(
; CHECK-DAG: define {{.*}} @_Z4haddii(
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define void @kernel() {
  call i64 @_Z13get_global_idj(i32 0)
  call i32 @_Z4haddii(i32 1, i32 2)
  ret void
}

declare i64 @_Z13get_global_idj(i32)
declare i32 @_Z4haddii(i32, i32)

!heddle.language = !{!90}
!90 = !{i32 1}
