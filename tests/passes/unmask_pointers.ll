; A masked pointer in a loop, as va_arg makes, keeps valid code when its address space is inferred.
; RUN: --passes target_gpu,tidy_addresses --arch sm_90
; CHECK: load volatile double, ptr addrspace(5)
define double @heddle.root(i32 %count) {
entry:
  %arguments = alloca [8 x double], addrspace(5)
  %start = addrspacecast ptr addrspace(5) %arguments to ptr
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next_i, %loop ]
  %at = phi ptr [ %start, %entry ], [ %next, %loop ]
  %past = getelementptr inbounds i8, ptr %at, i64 7
  %aligned = call ptr @llvm.ptrmask.p0.i64(ptr %past, i64 -8)
  %value = load volatile double, ptr %aligned
  %next = getelementptr inbounds i8, ptr %aligned, i64 8
  %next_i = add i32 %i, 1
  %goes_on = icmp ult i32 %next_i, %count
  br i1 %goes_on, label %loop, label %done
done:
  ret double %value
}
