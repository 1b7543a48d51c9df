; A thread's state is a variable of the root, which hands it down.
; RUN: --passes pass_task_state
; CHECK-DAG: [[STATE:%.+]] = alloca
; CHECK-DAG: call void @llvm.memset{{.*}} [[STATE]], i8 0,
; CHECK-DAG: call void @callee(ptr [[STATE]])
; CHECK-DAG: define internal void @callee(ptr [[GIVEN:%.+]])
; CHECK-DAG: store i32 1, ptr [[GIVEN]]
define void @heddle.root() {
  call void @callee()
  ret void
}

define internal void @callee() {
  %state = call ptr @__heddle_task_state()
  store i32 1, ptr %state
  ret void
}

declare ptr @__heddle_task_state()
