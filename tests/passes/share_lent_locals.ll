; A variable whose address reaches memory that other threads see goes to the heap.
; RUN: --passes share_lent_locals --arch sm_90
; CHECK: %kept = alloca i32
; CHECK: [[LENT:%.+]] = call ptr @__heddle_allocate_local(ptr [[CHAIN:%.+]], i64 4, i64 4)
; CHECK: store ptr [[LENT]], ptr %public
; CHECK: call void @__heddle_release_locals(ptr [[CHAIN]])
define void @heddle.root(ptr %public) {
  %kept = alloca i32
  %lent = alloca i32
  store ptr %lent, ptr %public
  call void @omp_init_lock(ptr %kept)
  ret void
}

declare void @omp_init_lock(ptr)

!heddle.kernel_mode = !{!91}
!91 = !{i32 2}
