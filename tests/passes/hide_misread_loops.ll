; A counter that wraps early is frozen, and data is left alone.
; RUN: --passes hide_misread_loops
; CHECK: %wrapped = and i32 %i, 3
; CHECK-NEXT: freeze i32 %wrapped
; CHECK: %low = and i32 %word, 3
; CHECK-NEXT: store i32 %low
define void @kernel(ptr %key, ptr %to, i32 %count) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %wrapped = and i32 %i, 3
  %place = getelementptr i32, ptr %key, i32 %wrapped
  %word = load i32, ptr %place
  %low = and i32 %word, 3
  store i32 %low, ptr %to
  %next = add i32 %i, 1
  %goes_on = icmp ult i32 %next, %count
  br i1 %goes_on, label %loop, label %done
done:
  ret void
}
