; A fork becomes the call of a region, which takes its size, controls and captured values by value.
; RUN: --passes outline_regions
; CHECK: call void @heddle.region(i32 %size, i32 %{{[0-9]+}}, ptr %{{[0-9]+}}, i64 %{{[0-9]+}})
; CHECK-LABEL: define internal void @heddle.region(
; CHECK: call void @__heddle_region_threads(i32 %0)
; CHECK: call void @enter(i32 %0,
; CHECK-NEXT: call void @body(
define void @heddle.root(i32 %size, ptr %controls, ptr %captures) {
  call void @__heddle_fork(i32 %size, ptr @enter, ptr %controls, i64 4, ptr @body, ptr %captures)
  ret void
}

define void @enter(i32 %size, ptr %controls) {
  ret void
}

define void @body(ptr %captures) "heddle-captures"="pi" {
  ret void
}

declare void @__heddle_fork(i32, ptr, ptr, i64, ptr, ptr)
