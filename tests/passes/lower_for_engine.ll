; The SIMD engine makes vector code of a region. The reference engine only marks where a thread may wait.
; RUN: --passes retarget,describe_primitives,outline_regions,lower_for_engine --engine simd --isa avx2 --block 64,1,1
; CHECK: load <{{[0-9]+}} x float>
; CHECK: fmul <{{[0-9]+}} x float>
; CHECK: store <{{[0-9]+}} x float>
; CHECK-NOT: call i32 @__heddle_thread_id
; RUN: --passes retarget,describe_primitives,outline_regions,lower_for_engine --engine reference | REFERENCE
; REFERENCE: fmul float
; REFERENCE: call void @__heddle_poll()
; REFERENCE-NEXT: atomicrmw
define void @heddle.root() {
  %numbers = call ptr @__heddle_block_pointer(i64 0)
  call void @kernel(ptr %numbers)
  ret void
}

define internal void @kernel(ptr %numbers) "heddle-bare-kernel" {
  %thread = call i32 @__heddle_thread_id(i32 0)
  %place = getelementptr inbounds float, ptr %numbers, i32 %thread
  %number = load float, ptr %place
  %square = fmul float %number, %number
  store float %square, ptr %place
  %counter = call ptr @__heddle_block_pointer(i64 8)
  atomicrmw add ptr %counter, i32 1 monotonic
  ret void
}

declare ptr @__heddle_block_pointer(i64)
declare i32 @__heddle_thread_id(i32)
