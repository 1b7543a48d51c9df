; The first line tells the runtime of the entry, whose name is the kernel's in PTX's letters.
; RUN: --passes target_gpu,emit_ptx --arch sm_95 --name a.kernel
; CHECK: entry=heddle_a_kernel extra_threads=0 shared_bytes=0
; CHECK: .target sm_90
; CHECK: .entry heddle_a_kernel(
define ptx_kernel void @heddle.root() {
  ret void
}
