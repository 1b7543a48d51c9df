; NVIDIA's intrinsics become calls of the CPU's layer, and its scopes become a CPU's.
; RUN: --passes lower_nvvm_intrinsics
; CHECK: call i32 @__heddle_nvvm_read_ptx_sreg_tid_x()
; CHECK-NEXT: fence syncscope("singlethread") seq_cst
; CHECK-NEXT: atomicrmw add ptr %counter, i32 1 monotonic
define void @kernel(ptr %counter) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  fence syncscope("block") seq_cst
  atomicrmw add ptr %counter, i32 1 syncscope("device") monotonic
  ret void
}
