; Shared variables lie in dynamic shared memory, of which the program sees the rest.
; RUN: --passes bind_variables,bind_gpu_memory --arch sm_90
; CHECK: @__heddle_block_memory = external addrspace(3) global [0 x i8], align 256
; CHECK: [[ALL:%.+]] = call i32 @llvm.nvvm.read.ptx.sreg.dynamic_smem_size()
; CHECK-NEXT: sub i32 [[ALL]], 256
@heddle.shared.size = external addrspace(3) global i32

define void @heddle.root(ptr %launch) {
  %bytes = call i32 @llvm.nvvm.read.ptx.sreg.dynamic_smem_size()
  store i32 %bytes, ptr addrspace(3) @heddle.shared.size
  ret void
}
