; Constructors run by priority, and destructors the other way round.
; RUN: --passes add_constructor_kernels
; CHECK-LABEL: ptx_kernel void @heddle.constructors()
; CHECK: call void @early()
; CHECK-NEXT: call void @late()
; CHECK-LABEL: ptx_kernel void @heddle.destructors()
; CHECK: call void @late()
; CHECK-NEXT: call void @early()
%entry = type { i32, ptr, ptr }
@llvm.global_ctors = appending global [2 x %entry] [%entry { i32 9, ptr @late, ptr null }, %entry { i32 1, ptr @early, ptr null }]
@llvm.global_dtors = appending global [2 x %entry] [%entry { i32 9, ptr @late, ptr null }, %entry { i32 1, ptr @early, ptr null }]

declare void @early()
declare void @late()
