; A variable of a fixed size goes on the stack, and one of a run-time size does not.
; RUN: --passes put_shared_locals_on_stack
; CHECK: [[FIXED:%.+]] = alloca [64 x i8], align 64
; CHECK: %varying = call ptr @__kmpc_alloc_shared(i64 %bytes)
; CHECK-NEXT: call void @use(ptr [[FIXED]], ptr %varying)
; CHECK-NEXT: call void @__kmpc_free_shared(ptr %varying
; CHECK-NEXT: ret void
define void @kernel(i64 %bytes) {
  %fixed = call ptr @__kmpc_alloc_shared(i64 64)
  %varying = call ptr @__kmpc_alloc_shared(i64 %bytes)
  call void @use(ptr %fixed, ptr %varying)
  call void @__kmpc_free_shared(ptr %varying, i64 %bytes)
  call void @__kmpc_free_shared(ptr %fixed, i64 64)
  ret void
}

declare ptr @__kmpc_alloc_shared(i64)
declare void @__kmpc_free_shared(ptr, i64)
declare void @use(ptr, ptr)
