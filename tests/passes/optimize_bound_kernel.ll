; LLVM's loop vectorizer takes serial code, and is offered vector math.
; RUN: --passes retarget,bind_math_imports,optimize_bound_kernel --isa avx2
; CHECK: call <8 x float> @Sleef_finz_sinf8_u10avx2(
define void @heddle.root(ptr %numbers) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %place = getelementptr inbounds float, ptr %numbers, i64 %i
  %number = load float, ptr %place
  %sine = call float @heddle.sleef.sinf.u10(float %number)
  store float %sine, ptr %place
  %next = add i64 %i, 1
  %goes_on = icmp ult i64 %next, 4096
  br i1 %goes_on, label %loop, label %done
done:
  ret void
}

declare float @heddle.sleef.sinf.u10(float) "heddle-import"

!heddle.kernel_mode = !{!91}
!91 = !{i32 1}
