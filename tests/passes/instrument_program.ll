; An access goes to the address that the checker returns, and only under --check.
; RUN: --passes instrument_program --check --engine reference
; CHECK: [[CHECKED:%.+]] = call ptr @__heddle_check_access(ptr %to, i64 4,
; CHECK-NEXT: store i32 7, ptr [[CHECKED]]
; For screening it keeps its address, so that it can still be vectorized.
; RUN: --passes instrument_program --check | SCREENED
; SCREENED: call void @__heddle_check_screen(ptr %to, i64 4,
; SCREENED-NEXT: store i32 7, ptr %to
; RUN: --passes instrument_program | PLAIN
; PLAIN-NOT: __heddle_check_
; PLAIN: store i32 7, ptr %to
define void @kernel(ptr %to) {
  store i32 7, ptr %to
  ret void
}
