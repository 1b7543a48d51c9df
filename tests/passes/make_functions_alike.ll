; Functions differ in nothing that would keep LLVM from inlining one into another.
; RUN: --passes make_functions_alike --arch sm_90
; CHECK: define void @heddle.root() [[ALIKE:#[0-9]+]]
; CHECK: define void @callee() [[ALIKE]]
define void @heddle.root() {
  ret void
}

define void @callee() sspstrong "target-cpu"="sm_80" {
  ret void
}
