; The loop around a critical region has a turn for each lane, not for each thread of the block.
; RUN: --passes shorten_critical_loops
; CHECK: [[LANE:%.+]] = call i32 @__heddle_warp_lane()
; CHECK: call void @take_turns(i32 [[LANE]], i32 32)
define void @region() {
  %mask = call i64 @__kmpc_warp_active_thread_mask()
  %thread = call i32 @__kmpc_get_hardware_thread_id_in_block()
  %count = call i32 @__kmpc_get_hardware_num_threads_in_block()
  call void @take_turns(i32 %thread, i32 %count)
  ret void
}

declare i64 @__kmpc_warp_active_thread_mask()
declare i32 @__kmpc_get_hardware_thread_id_in_block()
declare i32 @__kmpc_get_hardware_num_threads_in_block()
declare void @take_turns(i32, i32)
