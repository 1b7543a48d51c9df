; Only a function whose stack has no bound probes it.
; RUN: --passes probe_unbounded_stacks
; CHECK: define void @flat() {
; CHECK: define void @recursive() [[PROBES:#[0-9]+]] {
; CHECK: attributes [[PROBES]] = { "probe-stack"="inline-asm" }
define void @flat() {
  ret void
}

define void @recursive() {
  call void @recursive()
  ret void
}
