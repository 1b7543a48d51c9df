; What a main thread shows its workers goes to shared memory. The array of captured values need not.
; RUN: --passes wrap_parallel_regions,find_team_variables,share_escaping_locals --arch sm_90
; CHECK: @heddle.team_variable = internal addrspace(3) global i32
; CHECK: %captures = alloca [1 x ptr]
; CHECK: store ptr addrspacecast (ptr addrspace(3) @heddle.team_variable to ptr), ptr %captures
define void @heddle.root() {
  %variable = alloca i32
  %captures = alloca [1 x ptr]
  store ptr %variable, ptr %captures
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr %captures, i64 1, i32 0)
  ret void
}

define internal void @region(ptr %thread, ptr %bound, ptr %variable) {
  atomicrmw add ptr %variable, i32 1 monotonic
  ret void
}

declare void @__kmpc_parallel_60(ptr, i32, i32, i32, i32, ptr, ptr, ptr, i64, i32)

!heddle.kernel_mode = !{!91}
!91 = !{i32 3}
