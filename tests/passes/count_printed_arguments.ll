; CUDA's printf returns the number of its arguments.
; RUN: --passes count_printed_arguments
; CHECK: [[COUNT:%.+]] = call i32 @__heddle_count_conversions(ptr %format)
; CHECK-NEXT: call i32 @vprintf
; CHECK-NEXT: ret i32 [[COUNT]]
declare i32 @vprintf(ptr, ptr)

define i32 @kernel(ptr %format) {
  %printed = call i32 @vprintf(ptr %format, ptr null)
  ret i32 %printed
}

!heddle.language = !{!90}
!90 = !{i32 2}
