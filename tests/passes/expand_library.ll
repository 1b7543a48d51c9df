; A callback becomes a direct call, and what LLVM inferred for a GPU is forgotten.
; RUN: --passes expand_library
; CHECK: define void @kernel() {
; CHECK-NEXT: call void @callback()
; CHECK-NOT: @library
define void @kernel() nosync memory(none) {
  call void @library(ptr @callback)
  ret void
}

define internal void @library(ptr %function) alwaysinline {
  call void %function()
  ret void
}

declare void @callback()
