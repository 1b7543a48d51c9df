; Lanes meet at a line and at each access. A wide one is cut into what a GPU moves at once. Constant memory is left out.
; RUN: --passes watch_warps --count-warps
; CHECK: call void @__heddle_count_warp(i32 0, i32 0, i32 0, ptr null, i32 0)
; CHECK-NEXT: load <8 x float>
; CHECK-COUNT-2: call void @__heddle_count_warp(i32 0, i32 0, i32 1, ptr %{{.*}}, i32 16)
; CHECK: call void @__heddle_count_warp(i32 0, i32 0, i32 2, ptr %{{.*}}, i32 4)
define void @kernel(ptr %out, ptr addrspace(4) %table) !dbg !3 {
  %wide = load <8 x float>, ptr addrspace(4) %table, !dbg !4
  store <8 x float> %wide, ptr %out, !dbg !4
  %old = atomicrmw add ptr %out, i32 1 monotonic, !dbg !4
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "kernel.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "kernel", file: !1, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocation(line: 2, scope: !3)
