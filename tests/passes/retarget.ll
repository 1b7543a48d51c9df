; The module becomes one for the CPU that --isa names.
; RUN: --passes retarget --isa avx2
; CHECK: target triple = "x86_64
; CHECK: "target-cpu"="x86-64-v3"
; CHECK-NOT: sm_80
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define void @kernel() "target-cpu"="sm_80" {
  ret void
}
