; The root loads the launch's arguments from their slots, and what the kernel does not reach goes.
; RUN: --passes select_kernel --name chosen
; CHECK-NOT: @other
; CHECK: define internal void @chosen(
; CHECK-LABEL: define dso_local void @heddle.root()
; CHECK: [[SLOTS:%.+]] = call ptr @__heddle_block_pointer(
; CHECK: [[FIRST:%.+]] = load ptr, ptr [[SLOTS]]
; CHECK: getelementptr {{.*}}ptr [[SLOTS]], i64 8
; CHECK: call void @heddle.bare_kernel(ptr [[FIRST]], i32
; RUN: not --passes select_kernel --name absent | ABSENT
; ABSENT: no kernel called absent
define ptx_kernel void @other() {
  ret void
}

define ptx_kernel void @chosen(ptr %to, i32 %value) {
  store i32 %value, ptr %to
  ret void
}
