; A counter's id becomes an index. The checker may run a launch twice, so nothing counts under it.
; RUN: --passes number_counters
; CHECK: call void @__heddle_count(i64 0, i64 1)
; RUN: --passes number_counters --check | CHECKED
; CHECKED-NOT: call void @__heddle_count
define void @heddle.root() {
  call void @__heddle_count(i64 33554437, i64 1)
  ret void
}
declare void @__heddle_count(i64, i64)
