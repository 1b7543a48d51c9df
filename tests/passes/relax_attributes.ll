; Every function may be optimized, and `restrict` does not hold across a barrier.
; RUN: --passes relax_attributes
; CHECK: define void @alone(ptr noalias %to) {
; CHECK: define void @meets(ptr %to) {
define void @alone(ptr noalias %to) noinline optnone {
  ret void
}

define void @meets(ptr noalias %to) {
  call void @ompx_sync_block(i32 0)
  ret void
}

declare void @ompx_sync_block(i32)
