; A pointer becomes a number, and a call through it a switch over the functions of its type.
; RUN: --passes number_function_pointers
; CHECK: @table = global [2 x ptr] [ptr inttoptr (i64 [[TWICE:[0-9]+]] to ptr), ptr inttoptr
; CHECK: call i32 @heddle.dispatch(ptr %function, i32 3)
; CHECK-LABEL: define internal i32 @heddle.dispatch(
; CHECK: switch i64
; CHECK-NEXT: i64 [[TWICE]], label
; CHECK-NEXT: ]
; CHECK: call void @__heddle_fail(
; CHECK: call i32 @twice(
@table = global [2 x ptr] [ptr @twice, ptr @of_another_type]

define i32 @kernel(ptr %function) {
  %result = call i32 %function(i32 3)
  ret i32 %result
}

declare i32 @twice(i32)
declare void @of_another_type()
