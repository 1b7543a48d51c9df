; A region gets a wrapper that takes its captured values from an array, and is known as outermost or nested.
; RUN: --passes wrap_parallel_regions
; CHECK-LABEL: define void @heddle.root(
; CHECK: call void @__heddle_outermost_parallel({{.*}}, ptr @heddle.region_body
; CHECK: call void @__heddle_nested_parallel({{.*}}, ptr @heddle.region_body
; CHECK: "heddle-captures"="pi"
define void @heddle.root(ptr %captures) {
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @outer, ptr null, ptr %captures, i64 2, i32 0)
  ret void
}

define internal void @outer(ptr %thread, ptr %bound, ptr %to, i64 %value) {
  store i64 %value, ptr %to
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @inner, ptr null, ptr null, i64 0, i32 0)
  ret void
}

define internal void @inner(ptr %thread, ptr %bound) {
  ret void
}

declare void @__kmpc_parallel_60(ptr, i32, i32, i32, i32, ptr, ptr, ptr, i64, i32)
