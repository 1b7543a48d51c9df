; clang's default chunk becomes one for each team, and the program's own stays. No step may overflow.
; RUN: --passes widen_distribute_chunks
; CHECK-LABEL: @by_default(
; CHECK: call void @__kmpc_distribute_static_init_4({{.*}}, i32 1, i32 0)
; CHECK-LABEL: @given(
; CHECK: call void @__kmpc_distribute_static_init_4({{.*}}, i32 1, i32 48)
; CHECK: call i32 @llvm.sadd.sat.i32(i32 %first, i32 %step)
define void @by_default(ptr %lower, ptr %upper, ptr %stride) {
  %chunk = call i32 @__kmpc_get_hardware_num_threads_in_block()
  call void @__kmpc_distribute_static_init_4(ptr null, i32 0, i32 91, ptr null, ptr %lower, ptr %upper, ptr %stride, i32 1, i32 %chunk)
  ret void
}

define void @given(ptr %lower, ptr %upper, ptr %stride) {
  call void @__kmpc_distribute_static_init_4(ptr null, i32 0, i32 91, ptr null, ptr %lower, ptr %upper, ptr %stride, i32 1, i32 48)
  %first = load i32, ptr %lower
  %step = load i32, ptr %stride
  %next = add nsw i32 %first, %step
  store i32 %next, ptr %lower
  ret void
}

declare i32 @__kmpc_get_hardware_num_threads_in_block()
declare void @__kmpc_distribute_static_init_4(ptr, i32, i32, ptr, ptr, ptr, ptr, i32, i32)
