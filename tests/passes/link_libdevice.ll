; Math functions come from the toolkit that CUDA_HOME names, which here has inputs/libdevice.ll.
; RUN: --passes link_libdevice --arch sm_90
; CHECK: define internal float @__nv_cbrtf(
; CHECK-NOT: @__nv_erff
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define void @heddle.root(float %x) {
  call float @__nv_cbrtf(float %x)
  ret void
}

declare float @__nv_cbrtf(float)
