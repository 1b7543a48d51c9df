; A small temporary is a local. One of unknown size is too, if it fits. What outlives the function stays.
; RUN: --passes keep_temporaries_on_stack
; CHECK-NOT: @malloc(i64 24)
; CHECK: call ptr @__heddle_take_temporary(i64 %bytes, i64 256,
; CHECK: call ptr @malloc(i64 8)
; CHECK: call void @__heddle_drop_temporary(
define void @work(i64 %bytes) {
  %small = call ptr @malloc(i64 24)
  %unknown = call ptr @malloc(i64 %bytes)
  %lasting = call ptr @malloc(i64 8)
  call void @use(ptr %small, ptr %unknown, ptr %lasting)
  call void @free(ptr %small)
  call void @free(ptr %unknown)
  ret void
}
declare ptr @malloc(i64)
declare void @free(ptr)
declare void @use(ptr, ptr, ptr)
