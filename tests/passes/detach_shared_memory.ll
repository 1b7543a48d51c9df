; Shared variables become declarations, and all arrays of dynamic shared memory become one.
; RUN: --passes detach_shared_memory
; CHECK: @heddle.shared.tile = external {{.*}}addrspace(3) global [4 x i32]
; CHECK: store i32 1, ptr addrspace(3) @__heddle_dynamic_shared
; CHECK: store i8 2, ptr addrspace(3) @__heddle_dynamic_shared
@tile = internal addrspace(3) global [4 x i32] undef
@words = external addrspace(3) global [0 x i32]
@bytes = external addrspace(3) global [0 x i8]

define void @kernel() {
  store i32 1, ptr addrspace(3) @words
  store i8 2, ptr addrspace(3) @bytes
  ret void
}
