; An access through a generic pointer to shared memory becomes one to shared memory.
; RUN: --passes target_gpu,tidy_addresses --arch sm_90
; CHECK: store i32 1, ptr addrspace(3)
@memory = external addrspace(3) global [0 x i8]

define void @heddle.root(i64 %index) {
  %place = getelementptr i32, ptr addrspacecast (ptr addrspace(3) @memory to ptr), i64 %index
  store i32 1, ptr %place
  ret void
}
