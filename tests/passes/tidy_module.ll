; Aliases, source locations and lists for the linker go, and printf gets its arguments packed.
; RUN: --passes tidy_module
; CHECK-NOT: @llvm.used
; CHECK-NOT: @place
; CHECK: call void @real(ptr null)
; CHECK: store i32 7
; CHECK: call i32 @vprintf(ptr %format, ptr
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

%struct.ident_t = type { i32 }
@place = private constant %struct.ident_t zeroinitializer
@llvm.used = appending global [1 x ptr] [ptr @real]
@other_name = alias void (ptr), ptr @real

define void @real(ptr %where) {
  ret void
}

define void @kernel(ptr %format) {
  call void @other_name(ptr @place)
  call i32 (ptr, ...) @printf(ptr %format, i32 7)
  ret void
}

declare i32 @printf(ptr, ...)
