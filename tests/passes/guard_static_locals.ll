; The plain flag of a static local becomes a guard that only one thread passes.
; RUN: --passes guard_static_locals
; CHECK: call i32 @__cxa_guard_acquire(ptr @_ZGVZ1fvE1x)
; CHECK: call void @initialize()
; CHECK-NEXT: call void @__cxa_guard_release(ptr @_ZGVZ1fvE1x)
@_ZGVZ1fvE1x = internal global i8 0

define void @f() {
  %flag = load i8, ptr @_ZGVZ1fvE1x
  %is_first = icmp eq i8 %flag, 0
  br i1 %is_first, label %first, label %ready
first:
  call void @initialize()
  store i8 1, ptr @_ZGVZ1fvE1x
  br label %ready
ready:
  ret void
}

declare void @initialize()
