; A store to a private variable does depend on other iterations.
; RUN: --passes unmark_private_stores
; CHECK: store i32 1, ptr %element, align 4{{$}}
; CHECK: store i32 2, ptr %public, align 4, !llvm.access.group
define void @kernel(ptr %public, i64 %index) {
  %private = alloca [2 x i32]
  %element = getelementptr i32, ptr %private, i64 %index
  store i32 1, ptr %element, !llvm.access.group !0
  store i32 2, ptr %public, !llvm.access.group !0
  ret void
}

!0 = distinct !{}
