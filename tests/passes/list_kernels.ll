; A kernel without an environment is bare, and one that opens no region is serial whatever clang says.
; RUN: --passes list_kernels
; CHECK-NOT: @loop_kernel_environment
; CHECK: ; kernel bare: bare, at most 0 threads
; CHECK: ; kernel serial: serial, at most 64 threads
; CHECK: ; kernel loop: SPMD, at most 256 threads
; CHECK-NOT: ; kernel helper
%configuration = type { i8, i8, i8, i32, i32, i32, i32 }
@serial_kernel_environment = constant { %configuration } { %configuration { i8 0, i8 0, i8 2, i32 1, i32 64, i32 -1, i32 -1 } }
@loop_kernel_environment = constant { %configuration } { %configuration { i8 0, i8 0, i8 2, i32 1, i32 256, i32 -1, i32 -1 } }

define ptx_kernel void @bare() {
  ret void
}

define ptx_kernel void @serial() {
  ret void
}

define ptx_kernel void @loop() {
  call void @helper()
  ret void
}

define void @helper() {
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr null, ptr null, ptr null, i64 0, i32 0)
  ret void
}

declare void @__kmpc_parallel_60(ptr, i32, i32, i32, i32, ptr, ptr, ptr, i64, i32)
