; The descriptor names the entry, and tells how much shared memory the kernel needs.
; RUN: --passes bind_variables,add_descriptor
; CHECK: @heddle_kernel{{[a-z_]*}} = constant {{.*}} { ptr @heddle.root, ptr null, ptr @{{[^,]+}}, i64 512, i64 400,
@heddle.shared.tile = external addrspace(3) global [100 x i32]

define void @heddle.root() {
  store i32 2, ptr addrspace(3) @heddle.shared.tile
  ret void
}
