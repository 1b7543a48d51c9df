; Under a debugger, a function that was not optimized describes its thread's ids and the shared variables that it uses.
; RUN: --passes describe_for_debugger --debug
; CHECK: #dbg_declare(ptr %{{.*}}, ![[CELL:[0-9]+]], !DIExpression(DW_OP_deref)
; CHECK: call i64 @__ockl_get_local_id(i32 0)
; CHECK: "heddle-debugged"
; CHECK: ![[CELL]] = !DILocalVariable(name: "cell"
; CHECK: !DILocalVariable(name: "threadIdx"
; RUN: --passes describe_for_debugger | USUAL
; USUAL-NOT: threadIdx
@cell = addrspace(3) global i32 undef, !dbg !5

define void @kernel() noinline optnone !dbg !3 {
  %own = alloca i32
    #dbg_declare(ptr %own, !8, !DIExpression(), !4)
  store i32 1, ptr addrspace(3) @cell, !dbg !4
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "kernel.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "kernel", file: !1, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocation(line: 2, scope: !3)
!5 = !DIGlobalVariableExpression(var: !6, expr: !DIExpression())
!6 = distinct !DIGlobalVariable(name: "cell", scope: !0, file: !1, type: !7, isDefinition: true)
!7 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!8 = !DILocalVariable(name: "own", scope: !3, type: !7)
