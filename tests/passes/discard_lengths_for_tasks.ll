; The length of a task reduction goes to a local variable. Other threadprivate variables are left alone.
; RUN: --passes discard_lengths_for_tasks
; CHECK: [[ROOM:%.+]] = alloca i64
; CHECK: store i64 8, ptr [[ROOM]]
; CHECK: %own = call ptr @__kmpc_threadprivate_cached
@reduction_size.a = global i64 0
@counter = global i64 0

define void @kernel() {
  %length = call ptr @__kmpc_threadprivate_cached(ptr null, i32 0, ptr @reduction_size.a, i64 8, ptr null)
  store i64 8, ptr %length
  %own = call ptr @__kmpc_threadprivate_cached(ptr null, i32 0, ptr @counter, i64 8, ptr null)
  ret void
}

declare ptr @__kmpc_threadprivate_cached(ptr, i32, ptr, i64, ptr)
