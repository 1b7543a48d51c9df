; The GPU's library is written in NVIDIA's intrinsics.
; RUN: --passes link_gpu_library --arch sm_90
; CHECK: define internal {{.*}}@ompx_thread_id(
; CHECK: @llvm.nvvm.read.ptx.sreg.tid.x()
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define void @heddle.root() {
  call i32 @ompx_thread_id(i32 0)
  ret void
}

declare i32 @ompx_thread_id(i32)
