; A query has a range, and only what leads to an operation between threads is convergent.
; RUN: --passes describe_primitives
; CHECK: define void @alone() {
; CHECK: Function Attrs: convergent
; CHECK-NEXT: define void @meets()
; CHECK: declare noundef range(i32 0, 32) i32 @__heddle_lane()
define void @alone() convergent {
  call i32 @__heddle_lane()
  ret void
}

define void @meets() {
  call void @__heddle_barrier()
  ret void
}

declare i32 @__heddle_lane()
declare void @__heddle_barrier()
