; The loop asks before each step whether there is room for it, so that its counter cannot overflow.
; RUN: --passes tidy_worksharing_loops
; CHECK: [[GOES_ON:%.+]] = phi i1
; CHECK: br i1 [[GOES_ON]], label %body, label %done
; CHECK: icmp slt i32 %i,
; CHECK-NEXT: %next = add nsw i32 %i, %step
define internal void @region(ptr %thread, ptr %bound, ptr %numbers) {
entry:
  %last = alloca i32
  %lower = alloca i32
  %upper = alloca i32
  %stride = alloca i32
  store i32 0, ptr %lower
  store i32 999, ptr %upper
  call void @__kmpc_for_static_init_4(ptr null, i32 0, i32 33, ptr %last, ptr %lower, ptr %upper, ptr %stride, i32 1, i32 1)
  %first = load i32, ptr %lower
  br label %test
test:
  %i = phi i32 [ %first, %entry ], [ %next, %body ]
  %is_within = icmp sle i32 %i, 999
  br i1 %is_within, label %body, label %done
body:
  %place = getelementptr i32, ptr %numbers, i32 %i
  store i32 %i, ptr %place
  %step = load i32, ptr %stride
  %next = add nsw i32 %i, %step
  br label %test
done:
  ret void
}

declare void @__kmpc_for_static_init_4(ptr, i32, i32, ptr, ptr, ptr, ptr, i32, i32)
