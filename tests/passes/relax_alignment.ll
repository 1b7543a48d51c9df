; An OpenCL buffer may be aligned to no more than 8 bytes.
; RUN: --passes relax_alignment
; CHECK: define void @kernel(ptr %buffer)
; CHECK-NEXT: store <16 x float> zeroinitializer, ptr %buffer, align 8
define void @kernel(ptr align 64 %buffer) {
  store <16 x float> zeroinitializer, ptr %buffer, align 64
  ret void
}

!heddle.language = !{!90}
!90 = !{i32 1}
