; A volatile struct is copied word by word.
; RUN: --passes expand_volatile_copies
; CHECK-NOT: call void @llvm.memcpy
; CHECK: [[WORD:%.+]] = load volatile i32
; CHECK: store volatile i32 [[WORD]]
define void @kernel(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %to, ptr align 4 %from, i64 12, i1 true)
  ret void
}
