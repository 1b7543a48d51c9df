; Workers leave before the stores that clang puts at the top of a kernel.
; RUN: --passes find_team_variables,send_workers_off_first --arch sm_90
; CHECK: call i32 @__kmpc_target_init(
; CHECK: br i1
; CHECK: store i32 1, ptr %variable
; CHECK-NEXT: ret void
define void @heddle.root(ptr %variable) {
  store i32 1, ptr %variable
  %role = call i32 @__kmpc_target_init(ptr null, ptr null)
  ret void
}

declare i32 @__kmpc_target_init(ptr, ptr)

!heddle.kernel_mode = !{!91}
!91 = !{i32 3}
