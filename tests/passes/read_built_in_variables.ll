; A load of a built-in variable reads a register. Any other use gets a copy.
; RUN: --passes read_built_in_variables
; CHECK-NOT: heddle.builtin
; CHECK-LABEL: define i32 @loads
; CHECK-NEXT: [[Y:%.+]] = call i32 @llvm.nvvm.read.ptx.sreg.tid.y()
; CHECK-NEXT: ret i32 [[Y]]
; CHECK-LABEL: define void @refers
; CHECK: [[COPY:%.+]] = alloca
; CHECK: @llvm.nvvm.read.ptx.sreg.tid.z
; CHECK: call void @take(ptr [[COPY]])
%uint3 = type { i32, i32, i32 }
@heddle.builtin.tid = external addrspace(1) constant %uint3

declare void @take(ptr)

define i32 @loads() {
  %y = load i32, ptr getelementptr inbounds (%uint3, ptr addrspacecast (ptr addrspace(1) @heddle.builtin.tid to ptr), i32 0, i32 1)
  ret i32 %y
}

define void @refers() {
  call void @take(ptr addrspacecast (ptr addrspace(1) @heddle.builtin.tid to ptr))
  ret void
}
