; A small struct that is only copied whole ends up in registers, and the marks of a `simd` loop go.
; RUN: --passes target_gpu,optimize_for_gpu --arch sm_90
; CHECK-NOT: alloca
; CHECK: store i32 7, ptr %to, align 4{{$}}
define void @heddle.root(ptr %to) {
  %state = alloca [4 x i32]
  %saved = alloca [4 x i32]
  store i32 7, ptr %state
  call void @llvm.memcpy.p0.p0.i64(ptr %saved, ptr %state, i64 16, i1 false)
  %value = load i32, ptr %saved
  store i32 %value, ptr %to, !llvm.access.group !0
  ret void
}

!0 = distinct !{}
