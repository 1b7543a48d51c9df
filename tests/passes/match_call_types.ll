; A call gets the types of its callee's definition.
; RUN: --passes match_call_types
; CHECK: [[NARROW:%.+]] = trunc i64 %wide to i32
; CHECK-NEXT: call void @callee(i32 [[NARROW]], ptr null)
define void @callee(i32 %value, ptr %forgotten) {
  ret void
}

define void @kernel(i64 %wide) {
  call void @callee(i64 %wide)
  ret void
}
