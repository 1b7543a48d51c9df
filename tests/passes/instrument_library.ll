; The checker hears of the library's barriers and fences, and of no access twice.
; RUN: --passes instrument_library --check --engine reference
; CHECK-LABEL: define void @program(
; CHECK-NEXT: store i32 7, ptr %to
; CHECK-LABEL: define void @library(
; CHECK-NEXT: call void @__heddle_check_fence(
; CHECK: call void @__heddle_check_at(
; CHECK-NEXT: call void @__heddle_aligned_barrier(
define void @program(ptr %to) "heddle-checked" {
  store i32 7, ptr %to
  ret void
}

define void @library() {
  fence seq_cst
  call void @__heddle_aligned_barrier()
  ret void
}

declare void @__heddle_aligned_barrier()
