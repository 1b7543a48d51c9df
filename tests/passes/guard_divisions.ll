; A division that would trap on a CPU divides by 1.
; RUN: --passes guard_divisions
; CHECK-DAG: icmp eq i32 %y, 0
; CHECK-DAG: icmp eq i32 %x, -2147483648
; CHECK-DAG: icmp eq i32 %y, -1
; CHECK: [[SAFE:%.+]] = select i1 %{{[0-9]+}}, i32 1, i32 %y
; CHECK-NEXT: sdiv i32 %x, [[SAFE]]
define i32 @kernel(i32 %x, i32 %y) {
  %quotient = sdiv i32 %x, %y
  ret i32 %quotient
}
