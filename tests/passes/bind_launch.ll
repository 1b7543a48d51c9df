; The entry's first parameter is handed down to whatever asks for the launch.
; RUN: --passes bind_launch --arch sm_90
; CHECK-DAG: call i32 @callee(ptr %launch)
; CHECK-DAG: define internal i32 @callee(ptr [[GIVEN:%.+]])
; CHECK-DAG: load i32, ptr [[GIVEN]]
define void @heddle.root(ptr %launch) {
  call i32 @callee()
  ret void
}

define internal i32 @callee() {
  %asked = call ptr @__heddle_launch()
  %field = load i32, ptr %asked
  ret i32 %field
}

declare ptr @__heddle_launch()
