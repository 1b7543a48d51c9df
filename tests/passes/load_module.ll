; Code that parses but is not valid is refused before any pass meets it.
; RUN: not --passes tidy_module
; CHECK: the device code is damaged
define i32 @kernel() {
  %early = add i32 %late, 1
  %late = add i32 1, 1
  ret i32 %early
}
