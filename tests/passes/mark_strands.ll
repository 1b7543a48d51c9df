; A task tells the checker where it begins and ends, and so does a wait.
; RUN: --passes mark_strands --check
; CHECK-LABEL: define i32 @.omp_task_entry.(
; CHECK-NEXT: call void @__heddle_check_strand(i64 13, i64 0, ptr %task,
; CHECK-NEXT: call void @__heddle_check_strand(i64 15,
; CHECK-NEXT: call i32 @__kmpc_omp_taskwait(
; CHECK-NEXT: call void @__heddle_check_strand(i64 14,
declare i32 @__kmpc_omp_taskwait(ptr, i32)

define i32 @.omp_task_entry.(i32 %thread, ptr %task) {
  call i32 @__kmpc_omp_taskwait(ptr null, i32 %thread)
  ret i32 0
}
