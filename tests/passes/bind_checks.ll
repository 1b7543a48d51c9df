; A hook becomes a call through the table that the object exports.
; RUN: --passes instrument_program,bind_checks --check --engine reference
; CHECK: @heddle_check{{.*}} = 
; CHECK-LABEL: define void @kernel(
; CHECK: [[HOOK:%.+]] = load ptr, ptr @
; CHECK: call ptr [[HOOK]](ptr %to, i64 4,
define void @kernel(ptr %to) {
  store i32 7, ptr %to
  ret void
}
