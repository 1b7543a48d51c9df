; clang's default of 128 threads gives way to what a region asks for. A limit of the program's own stays.
; RUN: --passes list_kernels,raise_team_limits
; CHECK: ; kernel by_default: generic, at most 500 threads
; CHECK: ; kernel limited: generic, at most 64 threads
%configuration = type { i8, i8, i8, i32, i32 }
@by_default_kernel_environment = constant { %configuration } { %configuration { i8 0, i8 0, i8 1, i32 1, i32 128 } }
@limited_kernel_environment = constant { %configuration } { %configuration { i8 0, i8 0, i8 1, i32 1, i32 64 } }

define ptx_kernel void @by_default() {
  call void @asks()
  ret void
}

define ptx_kernel void @limited() {
  call void @asks()
  ret void
}

define void @asks() {
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 500, i32 -1, ptr null, ptr null, ptr null, i64 0, i32 0)
  ret void
}

declare void @__kmpc_parallel_60(ptr, i32, i32, i32, i32, ptr, ptr, ptr, i64, i32)
