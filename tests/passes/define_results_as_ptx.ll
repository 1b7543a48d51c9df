; In CUDA a conversion saturates to a word, and a long shift gives 0. A shift by a constant needs no test.
; RUN: --passes define_results_as_ptx
; CHECK: [[WORD:%.+]] = call i32 @__nv_float2uint_rz(float %x)
; CHECK-NEXT: trunc i32 [[WORD]] to i8
; CHECK: [[FITS:%.+]] = icmp ule i32 %n, 31
; CHECK: select i1 [[FITS]], i32 {{%.+}}, i32 0
; CHECK-NEXT: %half = lshr i32 %n, 1
define i32 @kernel(float %x, i32 %n) {
  %byte = fptoui float %x to i8
  %bit = shl i32 1, %n
  %half = lshr i32 %n, 1
  ret i32 %bit
}

!heddle.language = !{!90}
!90 = !{i32 2}
