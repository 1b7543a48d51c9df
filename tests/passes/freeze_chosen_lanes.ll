; A lane that is chosen at run time is not poison.
; RUN: --passes freeze_chosen_lanes
; CHECK: [[LANE:%.+]] = freeze i32 %lane
; CHECK-NEXT: extractelement <8 x i32> %vector, i32 [[LANE]]
; CHECK-NEXT: extractelement <8 x i32> %vector, i32 3
define void @kernel(<8 x i32> %vector, i32 %lane) {
  %chosen = extractelement <8 x i32> %vector, i32 %lane
  %fixed = extractelement <8 x i32> %vector, i32 3
  ret void
}
