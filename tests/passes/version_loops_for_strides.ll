; The loop gets a version with the expected stride, and both give their result to the exit.
; RUN: --passes retarget,version_loops_for_strides
; CHECK: icmp eq i64 %stride, 8
; CHECK: br i1 {{%[0-9]+}}, label %loop, label %[[GENERAL:[0-9]+]]
; CHECK: %offset = mul i64 %i, 8
; CHECK: phi i64 [ %item, %loop ], [ {{%[0-9]+}}, %[[GENERAL]] ]
; CHECK: mul i64 {{%[0-9]+}}, %usual
define i64 @kernel(ptr %items, i64 %stride) {
entry:
  %usual = call i64 @llvm.expect.i64(i64 %stride, i64 8)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %offset = mul i64 %i, %usual
  %place = getelementptr i8, ptr %items, i64 %offset
  %item = load i64, ptr %place
  %next = add i64 %i, 1
  %goes_on = icmp slt i64 %item, 0
  br i1 %goes_on, label %loop, label %done
done:
  ret i64 %item
}
