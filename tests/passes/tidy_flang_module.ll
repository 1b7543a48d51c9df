; flang's lists of used variables go, and its locks and tasks get the forms that the device library has.
; RUN: --passes tidy_flang_module
; CHECK-NOT: llvm.compiler.used
; CHECK: call void @__kmpc_critical_among_lanes(
; CHECK: call ptr @__kmpc_omp_task_alloc({{.*}}, ptr @[[ENTRY:[^)]*]])
; CHECK: define internal i32 @[[ENTRY]](
; CHECK: call void @body(
@kept = addrspace(3) global i32 undef
@llvm.compiler.used7 = appending global [1 x ptr] [ptr addrspacecast (ptr addrspace(3) @kept to ptr)]

define void @region(ptr %lock) {
  call void @__kmpc_critical(ptr null, i32 0, ptr %lock)
  %task = call ptr @__kmpc_omp_task_alloc(ptr null, i32 0, i32 1, i64 40, i64 0, ptr @body)
  ret void
}
define internal void @body(i32 %thread) {
  ret void
}
declare void @__kmpc_critical(ptr, i32, ptr)
declare ptr @__kmpc_omp_task_alloc(ptr, i32, i32, i64, i64, ptr)
