; On Arm, what a thread reads after a flag is not loaded before it, and a flag follows what was written before it.
; RUN: --passes order_memory --isa neon
; RUN: --passes order_memory --isa avx2 | X86
; CHECK: atomicrmw add ptr %flag, i32 1 acq_rel
; CHECK-NEXT: cmpxchg ptr %flag, i32 0, i32 1 acq_rel acquire
; CHECK-NEXT: load atomic i32, ptr %flag acquire
; CHECK-NEXT: store atomic i32 1, ptr %flag seq_cst
; CHECK-NEXT: load volatile i32, ptr %flag
; CHECK-NEXT: fence acquire
; CHECK-NEXT: fence release
; CHECK-NEXT: store volatile i32 1, ptr %flag
; CHECK-NEXT: store volatile i32 1, ptr %own
; CHECK-NEXT: ret void
; X86: atomicrmw add ptr %flag, i32 1 monotonic
; X86-NOT: fence
define void @kernel(ptr %flag) {
  %own = alloca i32
  %ticket = atomicrmw add ptr %flag, i32 1 monotonic
  %swapped = cmpxchg ptr %flag, i32 0, i32 1 monotonic monotonic
  %seen = load atomic i32, ptr %flag monotonic, align 4
  store atomic i32 1, ptr %flag seq_cst, align 4
  %polled = load volatile i32, ptr %flag
  store volatile i32 1, ptr %flag
  store volatile i32 1, ptr %own
  ret void
}
