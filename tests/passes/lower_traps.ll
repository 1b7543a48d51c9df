; A trap becomes a failure with a message.
; RUN: --passes lower_traps
; CHECK: [[TEXT:@.+]] = {{.*}}c"a trap was reached\00"
; CHECK: call void @__heddle_fail(ptr [[TEXT]],
; CHECK-NEXT: unreachable
define void @kernel() {
  call void @llvm.trap()
  unreachable
}
