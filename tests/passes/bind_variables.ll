; A variable becomes an offset from the module's memory or the block's, with dynamic shared memory last.
; RUN: --passes bind_variables
; CHECK: [[GLOBALS:%.+]] = call ptr @__heddle_block_pointer(
; CHECK: [[COUNT:%.+]] = getelementptr {{.*}}ptr [[GLOBALS]], i64 40
; CHECK: call ptr @__heddle_shared()
; CHECK: getelementptr {{.*}}, i64 256
; CHECK: store i32 1, ptr [[COUNT]]
@heddle.variable.40 = external global i32
@heddle.shared.tile = external addrspace(3) global [4 x i32]
@__heddle_dynamic_shared = external addrspace(3) global [0 x i8]

define void @heddle.root() {
  store i32 1, ptr @heddle.variable.40
  store i32 2, ptr addrspace(3) @heddle.shared.tile
  store i32 3, ptr addrspace(3) @__heddle_dynamic_shared
  ret void
}
