; A false condition gives a distributed loop a team of one. Other regions stay as they are.
; RUN: --passes fork_teams_of_one
; CHECK: [[FALSE:%[0-9]+]] = icmp eq i32 %condition, 0
; CHECK: [[COUNT:%[0-9]+]] = zext i1 [[FALSE]] to i32
; CHECK: call void @__kmpc_push_num_threads(ptr null, i32 {{%[0-9]+}}, i32 [[COUNT]])
; CHECK-NEXT: @__kmpc_fork_call_if(ptr null, i32 1, ptr @distributed, i32 1, ptr null)
; CHECK-NEXT: @__kmpc_fork_call_if(ptr null, i32 1, ptr @plain, i32 %condition, ptr null)
define void @teams(i32 %condition) {
  call void @__kmpc_fork_call_if(ptr null, i32 1, ptr @distributed, i32 %condition, ptr null)
  call void @__kmpc_fork_call_if(ptr null, i32 1, ptr @plain, i32 %condition, ptr null)
  ret void
}
define void @distributed() {
  call void @__kmpc_dist_for_static_init_4u()
  ret void
}
define void @plain() {
  ret void
}
declare void @__kmpc_fork_call_if(ptr, i32, ptr, i32, ptr)
declare void @__kmpc_dist_for_static_init_4u()
