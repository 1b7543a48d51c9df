; Each thread combines its own array. Numbers still go from lane to lane.
; RUN: --passes combine_descriptors_in_place
; CHECK-LABEL: @of_array(
; CHECK: call i1 @__heddle_thread_combines(
; CHECK-LABEL: @of_number(
; CHECK: call i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(
define void @of_array(ptr %sum) {
entry:
  %copy = alloca { ptr, i64, i32 }
  %list = alloca [1 x ptr]
  store ptr %copy, ptr %list
  %result = call i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(ptr null, i64 8, ptr %list, ptr null, ptr null)
  %is_first = icmp eq i32 %result, 1
  br i1 %is_first, label %combine, label %done
combine:
  store ptr %copy, ptr %sum
  br label %done
done:
  ret void
}
define void @of_number(ptr %sum) {
entry:
  %copy = alloca double
  %list = alloca [1 x ptr]
  store ptr %copy, ptr %list
  %result = call i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(ptr null, i64 8, ptr %list, ptr null, ptr null)
  %is_first = icmp eq i32 %result, 1
  br i1 %is_first, label %combine, label %done
combine:
  store ptr %copy, ptr %sum
  br label %done
done:
  ret void
}
declare i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(ptr, i64, ptr, ptr, ptr)
