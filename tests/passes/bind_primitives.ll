; A query becomes arithmetic on the thread's index, and a service a call through the block's table.
; RUN: --passes bind_primitives --block 8,4,1
; CHECK: [[THREAD:%.+]] = call i32 @__heddle_thread_index()
; CHECK: [[ROW:%.+]] = udiv i32 [[THREAD]], 8
; CHECK: urem i32 [[ROW]], 4
; CHECK: [[BLOCK:%.+]] = call ptr @__heddle_block()
; CHECK: call void %{{[0-9]+}}(ptr [[BLOCK]])
define i32 @kernel() {
  %y = call i32 @__heddle_thread_id(i32 1)
  call void @__heddle_yield()
  ret i32 %y
}

declare i32 @__heddle_thread_id(i32)
declare void @__heddle_yield()
