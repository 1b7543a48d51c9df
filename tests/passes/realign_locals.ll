; A variable that wants more alignment than a frame has lies somewhere within a larger one.
; RUN: --passes realign_locals
; CHECK: [[ROOM:%.+]] = alloca [772 x i8], align 256
; CHECK: [[GAP:%.+]] = and i64 {{.*}}, 1023
; CHECK: [[PLACE:%.+]] = getelementptr i8, ptr [[ROOM]], i64 [[GAP]]
; CHECK: store i32 1, ptr [[PLACE]]
define void @kernel() {
  %aligned = alloca i32, align 1024
  store i32 1, ptr %aligned
  ret void
}
