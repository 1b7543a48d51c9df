; Where no thread watches another, `auto` and `runtime` are static schedules.
; RUN: --passes choose_dealing,fold_launch_constants
; CHECK-COUNT-2: call void @__kmpc_dispatch_init_4(ptr null, i32 0, i32 33,
; CHECK: call void @__kmpc_dispatch_init_4(ptr null, i32 0, i32 35,
; CHECK: ret i1 false
; RUN: --passes choose_dealing,fold_launch_constants --arch sm_90 | GPU
; GPU: ret i1 true
define i1 @heddle.root() {
  call void @__kmpc_dispatch_init_4(ptr null, i32 0, i32 38, i32 0, i32 99, i32 1, i32 1)
  call void @__kmpc_dispatch_init_4(ptr null, i32 0, i32 37, i32 0, i32 99, i32 1, i32 1)
  call void @__kmpc_dispatch_init_4(ptr null, i32 0, i32 35, i32 0, i32 99, i32 1, i32 1)
  %on_demand = call i1 @__heddle_deals_on_demand()
  ret i1 %on_demand
}

declare void @__kmpc_dispatch_init_4(ptr, i32, i32, i32, i32, i32, i32)
declare i1 @__heddle_deals_on_demand()
