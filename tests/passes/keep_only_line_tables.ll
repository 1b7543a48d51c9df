; Lines stay, and variables go.
; RUN: --passes select_kernel,keep_only_line_tables --name kernel
; CHECK-NOT: #dbg_value
; CHECK: !DILocation(line: 2,
; CHECK-NOT: DILocalVariable
define ptx_kernel void @kernel(i32 %count) !dbg !3 {
    #dbg_value(i32 %count, !5, !DIExpression(), !7)
  ret void, !dbg !7
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "kernel", file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{null})
!5 = !DILocalVariable(name: "count", arg: 1, scope: !3, file: !1, line: 1, type: !6)
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !DILocation(line: 2, scope: !3)
