; A ballot that is cut after a stay in a variable gets a hook, and so does a shifted constant. One that is split does not.
; RUN: --passes watch_lane_masks --check --warp-size 64
; CHECK: call void @__heddle_check_cut_mask(i64 %kept, ptr null)
; CHECK-NEXT: %cut = trunc
; CHECK: call void @__heddle_check_shift_word(
; CHECK: define i32 @splits
; CHECK-NOT: call void @__heddle_check
define i32 @cuts(i32 %lane) {
  %variable = alloca i64
  %votes = call i64 @__heddle_warp_ballot(i64 -1, i32 1)
  store i64 %votes, ptr %variable
  %kept = load i64, ptr %variable
  %cut = trunc i64 %kept to i32
  %bit = shl i32 1, %lane
  ret i32 %cut
}

define i32 @splits() {
  %votes = call i64 @__heddle_warp_ballot(i64 -1, i32 1)
  %lower = trunc i64 %votes to i32
  %upper = lshr i64 %votes, 32
  ret i32 %lower
}

declare i64 @__heddle_warp_ballot(i64, i32)
