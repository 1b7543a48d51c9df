; A launched kernel is known by its name and the alignments of its parameters.
; RUN: --passes describe_child_kernels
; CHECK: [[CHILD:@.*]] = private constant [9 x i8] c"child\00\00\04\03"
; CHECK: call i32 @cudaLaunchDevice(ptr [[CHILD]])
declare i32 @cudaLaunchDevice(ptr)

define ptx_kernel void @child(i8 %letter, ptr byval({float, float}) align 16 %pair, ptr %out) {
  ret void
}

define ptx_kernel void @parent() {
  call i32 @cudaLaunchDevice(ptr @child)
  ret void
}
