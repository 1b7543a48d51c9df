; A variable that gets no farther than an inlined function needs no hook. One that is handed out becomes the checker's.
; RUN: --passes instrument_program,settle_screened_locals --check
; CHECK-LABEL: define void @heddle.root(
; CHECK: [[LENT:%.+]] = call ptr @__heddle_screen_local(
; CHECK-NOT: @__heddle_screen_local(
; CHECK-NOT: @__heddle_check_screen(
; CHECK: call void @lend(ptr [[LENT]], i32 7)
declare void @lend(ptr, i32)

define internal void @set(ptr %to) {
  store i32 7, ptr %to
  ret void
}

define void @heddle.root() {
  call void @kernel()
  ret void
}

define internal void @kernel() {
  %own = alloca i32
  %lent = alloca i32
  call void @set(ptr %own)
  %value = load i32, ptr %own
  call void @lend(ptr %lent, i32 %value)
  ret void
}
