; clang calls this kernel SPMD, but its region sees a variable of the team. So real threads need a main thread.
; RUN: --passes wrap_parallel_regions,find_team_variables,fold_launch_constants --engine reference
; CHECK: ret i1 true
; RUN: --passes wrap_parallel_regions,find_team_variables,fold_launch_constants --engine simd | SIMD
; SIMD: ret i1 false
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

define i1 @answer() {
  %has = call i1 @__heddle_has_main_thread()
  ret i1 %has
}

declare void @__kmpc_parallel_60(ptr, i32, i32, i32, i32, ptr, ptr, ptr, i64, i32)
declare i1 @__heddle_has_main_thread()

!heddle.kernel_mode = !{!91}
!91 = !{i32 2}
