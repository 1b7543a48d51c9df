; The kernel's mode is always known, and the block's size if the object is for one shape.
; RUN: --passes fold_launch_constants --block 8,4,1
; CHECK: call void @use(i32 2, i32 4)
; RUN: --passes fold_launch_constants | ANY
; ANY: call void @use(i32 2, i32 %height)
define void @kernel() {
  %mode = call i32 @__heddle_kernel_mode()
  %height = call i32 @__heddle_block_size(i32 1)
  call void @use(i32 %mode, i32 %height)
  ret void
}

declare i32 @__heddle_kernel_mode()
declare i32 @__heddle_block_size(i32)
declare void @use(i32, i32)

!heddle.kernel_mode = !{!91}
!91 = !{i32 2}
