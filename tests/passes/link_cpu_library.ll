; The CPU's layer is written in primitives. A function of the program's gives way to the C library's name.
; RUN: --passes retarget,link_cpu_library
; CHECK: define internal {{.*}}@fmaf.device(
; CHECK: define internal {{.*}}@__heddle_nvvm_read_ptx_sreg_tid_x(
; CHECK: call i32 @__heddle_thread_id(i32 {{.*}}0)
define void @heddle.root() {
  call i32 @__heddle_nvvm_read_ptx_sreg_tid_x()
  call void @fmaf()
  ret void
}

define void @fmaf() {
  ret void
}

declare i32 @__heddle_nvvm_read_ptx_sreg_tid_x()
