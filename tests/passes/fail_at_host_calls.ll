; A call of a host function fails the launch, unless the device library has that function too.
; RUN: --passes fail_at_host_calls
; CHECK: it has called fopen, which is a host function
; CHECK: call i64 @strlen
; CHECK-NEXT: call void @__heddle_fail
declare i64 @strlen(ptr) section "heddle.host"
declare ptr @fopen(ptr, ptr) section "heddle.host"

define void @either(ptr %name) {
  %length = call i64 @strlen(ptr %name)
  %file = call ptr @fopen(ptr %name, ptr %name)
  ret void
}
