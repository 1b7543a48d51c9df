; The entry has the kernel's name, unless the C library has that too, and hands its parameters down.
; RUN: --passes add_entry --name saxpy
; CHECK-DAG: define hidden void @saxpy(ptr {{[^,]*}}%0, ptr {{[^,]*}}noalias{{[^,]*}}[[SHARED:%1]],
; CHECK-DAG: call void @heddle.root(ptr [[SHARED]])
; RUN: --passes add_entry --name memcpy | TAKEN
; TAKEN: define hidden void @memcpy.kernel(
define void @heddle.root() {
  %shared = call ptr @__heddle_shared()
  store i32 1, ptr %shared
  ret void
}

declare ptr @__heddle_shared()
