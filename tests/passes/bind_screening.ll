; One thread's read calls the checker only if its address is outside the range that is known to be clear.
; RUN: --passes bind_screening --check
; CHECK: [[CLEAR:%.+]] = icmp ult i64
; CHECK-NEXT: br i1 [[CLEAR]], label %[[READ:.+]], label %[[CALL:.+]]
; CHECK: [[CALL]]:
; CHECK: call void %{{.+}}(ptr %{{.+}}, i64 5, i64 1,
; CHECK: [[READ]]:
; CHECK-NEXT: load i32, ptr %from
declare void @__heddle_screen_access(i64, i32, ptr, i64, i64)

define i32 @kernel(ptr %from) {
  call void @__heddle_screen_access(i64 5, i32 0, ptr %from, i64 4, i64 0)
  %value = load i32, ptr %from
  ret i32 %value
}
