; A function that the device lacks is an error, unless only dead code calls it.
; RUN: not --passes check_symbols
; CHECK: it calls fopen, which the device lacks
define void @heddle.root() {
  br i1 false, label %dead, label %live
dead:
  call void @only_on_the_host()
  br label %live
live:
  call void @fopen()
  ret void
}

declare void @only_on_the_host()
declare void @fopen()
