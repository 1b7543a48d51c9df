; A loop gets the schedule and the chunk of its mark, its body inline, and the barrier at its end.
; RUN: --passes rewrite_flang_loops
; CHECK-NOT: call void @__heddle_fortran_loop
; CHECK: call void @__kmpc_for_static_init_4u(ptr null, i32 0, i32 33, {{.*}}, i32 1, i32 4)
; CHECK-DAG: store i32 %{{.*}}, ptr %data
; CHECK-DAG: call void @__kmpc_for_static_fini(
; CHECK-DAG: call void @__kmpc_barrier(
define void @region(ptr %data, i32 %count) {
  call void @__heddle_fortran_loop(i64 33, i64 4, i64 0)
  call void @__kmpc_for_static_loop_4u(ptr null, ptr @body, ptr %data, i32 %count, i32 1, i32 0, i8 0)
  ret void
}
define internal void @body(i32 %i, ptr %data) {
  store i32 %i, ptr %data
  ret void
}
declare void @__heddle_fortran_loop(i64, i64, i64)
declare void @__kmpc_for_static_loop_4u(ptr, ptr, ptr, i32, i32, i32, i8)
