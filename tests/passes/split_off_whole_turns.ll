; A copy of the loop runs the turns in which every thread has an iteration, by a count that all share.
; RUN: --passes split_off_whole_turns
; CHECK: [[TURNS:%.+]] = udiv i32
; CHECK: [[LEFT:%.+]] = phi i32 [ [[TURNS]], %entry ]
; CHECK: icmp ne i32 [[LEFT]], 0
; CHECK-COUNT-2: store i32 %{{.+}}, ptr %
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
