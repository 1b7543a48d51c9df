; A load from the constant space becomes one from global memory.
; RUN: --passes leave_constant_space --arch sm_90
; CHECK: @heddle.constant = private addrspace(1) constant i32 5
; CHECK: ptrtoint ptr addrspace(4) %buffer
; CHECK: %given = load i32, ptr addrspace(1)
; CHECK: %carried = load i32, ptr addrspace(1)
@table = private addrspace(4) constant i32 5

define void @kernel(ptr addrspace(4) %buffer) {
  %given = load i32, ptr addrspace(4) %buffer
  %carried = load i32, ptr addrspace(4) @table
  ret void
}
