; A kernel's slice has what the kernel reaches, and its name has lost the numbers of the file's device and inode.
; RUN: --passes list_kernels,write_cut --places lines --first 1
; CHECK: ; kernel __omp_offloading_fd_3a7_main_l9
; CHECK-NOT: of_the_first
; CHECK: __omp_offloading_0_0_main_l9
; CHECK-NOT: of_the_first
; CHECK: of_the_second
; CHECK-NOT: of_the_first
define ptx_kernel void @__omp_offloading_fd_3a7_main_l7() {
  call void @of_the_first()
  ret void
}

define ptx_kernel void @__omp_offloading_fd_3a7_main_l9() {
  call void @of_the_second()
  ret void
}

declare void @of_the_first()
declare void @of_the_second()
