; The division moves out to the start of a run, and the remainder counts up within it.
; RUN: --passes retarget,steady_quotients
; CHECK: sdiv
; CHECK: {{^}}loop:
; CHECK-NOT: {{sdiv|srem}}
; CHECK: store i64
define void @kernel(ptr %out, i64 %count, i64 %width) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %row = sdiv i64 %i, %width
  %column = srem i64 %i, %width
  %place = getelementptr i64, ptr %out, i64 %column
  store i64 %row, ptr %place
  %next = add nsw i64 %i, 1
  %goes_on = icmp slt i64 %next, %count
  br i1 %goes_on, label %loop, label %done
done:
  ret void
}
