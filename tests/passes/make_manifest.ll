; The manifest has the variables' contents and names, and the kernels' names and places.
; RUN: --passes list_kernels,lay_out_variables,make_manifest,detach_variables,write_cut --first 1
; CHECK: ; kernel __omp_offloading_1_2_main_l7
; CHECK: hello there
; CHECK: greeting
; CHECK: __omp_offloading_1_2_main_l7
; CHECK: main:7
@greeting = global [12 x i8] c"hello there\00"

define ptx_kernel void @__omp_offloading_1_2_main_l7() {
  ret void
}
