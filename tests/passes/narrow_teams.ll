; A `parallel for` that cannot tell the size of its team runs on one vector of threads.
; RUN: --passes wrap_parallel_regions,narrow_teams --isa avx2
; CHECK: call void @__heddle_outermost_parallel(ptr null, i32 0, i32 1, i32 -1, i32 {{8|16|32}},
; RUN: --passes wrap_parallel_regions,narrow_teams --engine reference | REFERENCE
; REFERENCE: call void @__heddle_outermost_parallel(ptr null, i32 0, i32 1, i32 -1, i32 1024,
define void @heddle.root(ptr %captures) !dbg !3 {
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr %captures, i64 1, i32 0), !dbg !5
  ret void
}

define internal void @region(ptr %thread, ptr %bound, ptr %numbers) !dbg !4 {
entry:
  %last = alloca i32
  %lower = alloca i32
  %upper = alloca i32
  %stride = alloca i32
  store i32 0, ptr %lower
  store i32 999, ptr %upper
  call void @__kmpc_for_static_init_4(ptr null, i32 0, i32 33, ptr %last, ptr %lower, ptr %upper, ptr %stride, i32 1, i32 1), !dbg !6
  %first = load i32, ptr %lower
  br label %test
test:
  %i = phi i32 [ %first, %entry ], [ %next, %body ]
  %is_within = icmp sle i32 %i, 999
  br i1 %is_within, label %body, label %done
body:
  %place = getelementptr i32, ptr %numbers, i32 %i
  store i32 %i, ptr %place
  %step = load i32, ptr %stride
  %next = add nsw i32 %i, %step
  br label %test
done:
  ret void
}

declare void @__kmpc_parallel_60(ptr, i32, i32, i32, i32, ptr, ptr, ptr, i64, i32)
declare void @__kmpc_for_static_init_4(ptr, i32, i32, ptr, ptr, ptr, ptr, i32, i32)

; The region and the loop are one directive, as they are at one place.
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "kernel", file: !1, line: 1, spFlags: DISPFlagDefinition, unit: !0)
!4 = distinct !DISubprogram(name: "region", file: !1, line: 2, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DILocation(line: 2, column: 1, scope: !3)
!6 = !DILocation(line: 2, column: 1, scope: !4)
