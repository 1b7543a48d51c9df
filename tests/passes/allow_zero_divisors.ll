; In OpenCL C a divisor of zero becomes 1. A constant divisor needs no test.
; RUN: --passes allow_zero_divisors
; CHECK: icmp eq i32 %y, 0
; CHECK: [[SAFE:%.+]] = add i32 %y,
; CHECK: sdiv i32 %x, [[SAFE]]
; CHECK-NEXT: %third = sdiv i32 %x, 3
define i32 @kernel(i32 %x, i32 %y) {
  %quotient = sdiv i32 %x, %y
  %third = sdiv i32 %x, 3
  ret i32 %quotient
}

!heddle.language = !{!90}
!90 = !{i32 1}
