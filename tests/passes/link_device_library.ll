; Only what the kernel calls is linked in.
; RUN: --passes link_device_library
; CHECK-NOT: @omp_set_lock(
; CHECK: define {{.*}} @omp_get_team_num(
; CHECK-NOT: @omp_set_lock(
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define i32 @kernel() {
  %team = call i32 @omp_get_team_num()
  ret i32 %team
}

declare i32 @omp_get_team_num()
