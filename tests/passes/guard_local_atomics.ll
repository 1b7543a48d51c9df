; An atomic access that may be to the thread's own stack is a plain one if it is.
; RUN: --passes target_gpu,guard_local_atomics --arch sm_90
; CHECK: call i1 @llvm.nvvm.isspacep.local(ptr %either)
; CHECK-DAG: atomicrmw add ptr %either
; CHECK-DAG: store i32 %{{.+}}, ptr %either
define void @heddle.root(ptr %public, i1 %is_own) {
  %own = alloca i32
  %either = select i1 %is_own, ptr %own, ptr %public
  atomicrmw add ptr %either, i32 1 monotonic
  ret void
}
