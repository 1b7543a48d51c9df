; Meetings on one line share a number, and a header's are those of the line that has called it.
; RUN: --passes number_counted_lines
; CHECK-DAG: @__heddle_count_warp(i32 1, i32 [[SECOND:[01]]],
; CHECK-DAG: @__heddle_count_warp(i32 2, i32 [[SECOND]],
; CHECK-DAG: @__heddle_count_warp(i32 3, i32 2147483647,
define void @kernel() !dbg !3 {
  call void @__heddle_count_warp(i32 1, i32 0, i32 0, ptr null, i32 0), !dbg !4
  call void @__heddle_count_warp(i32 2, i32 0, i32 0, ptr null, i32 0), !dbg !7
  call void @__heddle_count_warp(i32 3, i32 0, i32 0, ptr null, i32 0)
  ret void
}
declare void @__heddle_count_warp(i32, i32, i32, ptr, i32)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "kernel.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "kernel", file: !1, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocation(line: 2, scope: !3)
!5 = !DIFile(filename: "/usr/include/helper.h", directory: "")
!6 = distinct !DISubprogram(name: "helper", file: !5, spFlags: DISPFlagDefinition, unit: !0)
!7 = !DILocation(line: 9, scope: !6, inlinedAt: !4)
