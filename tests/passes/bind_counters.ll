; A worker's counters are its own, so the sum is not atomic.
; RUN: --passes bind_counters
; CHECK: %[[ALL:.*]] = call ptr @__heddle_block_pointer(
; CHECK: %[[ONE:.*]] = getelementptr inbounds i64, ptr %[[ALL]], i64 3
; CHECK: store i64 %{{.*}}, ptr %[[ONE]]
define void @heddle.root() {
  call void @__heddle_count(i64 3, i64 1)
  ret void
}
declare void @__heddle_count(i64, i64)
