; Fences give a read-modify-write its order, and shared memory needs no scope wider than a block.
; RUN: --passes fence_atomics --arch sm_90
; CHECK: fence acq_rel
; CHECK-NEXT: atomicrmw add ptr %global, i32 1 monotonic
; CHECK-NEXT: fence acquire
; CHECK-NEXT: atomicrmw add ptr addrspace(3) %shared, i32 1 syncscope("block") monotonic
define void @kernel(ptr %global, ptr addrspace(3) %shared) {
  atomicrmw add ptr %global, i32 1 acq_rel
  atomicrmw add ptr addrspace(3) %shared, i32 1 monotonic
  ret void
}
