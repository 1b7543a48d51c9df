; A region takes each address as a parameter, and the value of a scalar that it only reads.
; RUN: --passes pass_flang_captures
; CHECK-NOT: structArg
; CHECK: call void @__kmpc_parallel_60({{.*}}, i64 2, i32 0)
; CHECK: define internal void @region(ptr %0, ptr %1, ptr %2, i64 %3)
define void @kernel(ptr %array) {
  %scalar = alloca i32
  %structArg = alloca { ptr, ptr }
  %list = alloca [1 x ptr]
  store i32 7, ptr %scalar
  store ptr %array, ptr %structArg
  %second = getelementptr { ptr, ptr }, ptr %structArg, i32 0, i32 1
  store ptr %scalar, ptr %second
  %slot = getelementptr [1 x ptr], ptr %list, i64 0, i64 0
  store ptr %structArg, ptr %slot
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr %list, i64 1, i32 0)
  ret void
}
define internal void @region(ptr %thread, ptr %bound, ptr %record) {
  %array = load ptr, ptr %record
  %second = getelementptr { ptr, ptr }, ptr %record, i32 0, i32 1
  %scalar = load ptr, ptr %second
  %value = load i32, ptr %scalar
  store i32 %value, ptr %array
  ret void
}
declare void @__kmpc_parallel_60(ptr, i32, i32, i32, i32, ptr, ptr, ptr, i64, i32)
