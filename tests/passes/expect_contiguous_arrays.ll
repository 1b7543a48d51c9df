; The first stride is expected to be the size of a whole element, also where only its first component is read. The second has no expected value.
; RUN: --passes expect_contiguous_arrays
; CHECK: [[STRIDE:%[0-9]+]] = call i64 @llvm.expect.i64(i64 %first, i64 16)
; CHECK-NEXT: %across = mul i64 %i, [[STRIDE]]
; CHECK-NEXT: %down = mul i64 %j, %second
%descriptor = type { ptr, i64, i32, i8, i8, i8, i8, [2 x [3 x i64]] }
define double @element(ptr %array, i64 %i, i64 %j) {
  %base = load ptr, ptr %array
  %of_first = getelementptr %descriptor, ptr %array, i32 0, i32 7, i32 0, i32 2
  %of_second = getelementptr %descriptor, ptr %array, i32 0, i32 7, i32 1, i32 2
  %first = load i64, ptr %of_first
  %second = load i64, ptr %of_second
  %across = mul i64 %i, %first
  %down = mul i64 %j, %second
  %offset = add i64 %across, %down
  %place = getelementptr i8, ptr %base, i64 %offset
  %of_y = getelementptr { double, double }, ptr %place, i32 0, i32 1
  %x = load double, ptr %place
  %y = load double, ptr %of_y
  %sum = fadd double %x, %y
  ret double %sum
}
