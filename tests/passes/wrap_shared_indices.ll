; In CUDA an unsigned index into shared memory counts as signed. One into other memory may be large.
; RUN: --passes wrap_shared_indices
; CHECK: [[SIGNED:%.+]] = sext i32 %i to i64
; CHECK-NEXT: %near = getelementptr inbounds i32, ptr %cells, i64 [[SIGNED]]
; CHECK-NEXT: %far = getelementptr inbounds nuw i32, ptr %out, i64 %index
@tile = external addrspace(3) global [64 x i32]

define internal void @copy(ptr %out, ptr %cells, i32 %i) {
  %index = zext i32 %i to i64
  %near = getelementptr inbounds nuw i32, ptr %cells, i64 %index
  %far = getelementptr inbounds nuw i32, ptr %out, i64 %index
  ret void
}

define void @kernel(ptr %out, i32 %i) {
  call void @copy(ptr %out, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i32 %i)
  ret void
}

!heddle.language = !{!90}
!90 = !{i32 2}
