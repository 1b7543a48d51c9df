; On a GPU a failure is reported by the library.
; RUN: --passes bind_failures --arch sm_90
; CHECK: call void @__heddle_report_failure(ptr %what, ptr null)
; CHECK: define internal {{.*}}@__heddle_report_failure(
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define void @heddle.root(ptr %what) {
  call void @__heddle_fail(ptr %what, ptr null)
  unreachable
}

declare void @__heddle_fail(ptr, ptr)
