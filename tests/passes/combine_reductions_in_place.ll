; The threads take turns at the program's own combiner, and clang's call with its callbacks goes.
; RUN: --passes combine_reductions_in_place
; CHECK-LABEL: define void @region(
; CHECK-NOT: call i32 @__kmpc_nvptx_
; CHECK: [[TURN:%.+]] = phi i32 [ 0,
; CHECK: call i1 @__heddle_thread_combines(i32 [[TURN]])
; CHECK: call void @combiner(ptr %original, ptr %copy)
; CHECK: call i1 @__heddle_thread_has_combined(i32 [[TURN]])
define void @region(ptr %original) {
  %copy = alloca [3 x i16]
  %result = call i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(ptr null, i64 6, ptr %copy, ptr null, ptr null)
  %is_last = icmp eq i32 %result, 1
  br i1 %is_last, label %combine, label %done
combine:
  %element = call ptr @__heddle_combines_in_place(ptr %copy, i32 0)
  call void @combiner(ptr %original, ptr %element)
  br label %done
done:
  ret void
}

declare i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(ptr, i64, ptr, ptr, ptr)
declare ptr @__heddle_combines_in_place(ptr, i32)
declare void @combiner(ptr, ptr)
