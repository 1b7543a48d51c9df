; The runtime is told the file and line of each directive.
; RUN: --passes locate_flang_directives
; CHECK: [[TEXT:@[a-z.0-9]+]] = private constant {{.*}} c";sweep.f90;sweep_;12;7;;\00"
; CHECK: [[IDENT:@[a-z.0-9]+]] = private constant {{.*}} i32 24, ptr [[TEXT]] }
; CHECK: call void @__tgt_target_data_update_mapper(ptr [[IDENT]])
define void @sweep_() !dbg !3 {
  call void @__tgt_target_data_update_mapper(ptr null), !dbg !4
  ret void
}
declare void @__tgt_target_data_update_mapper(ptr)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_Fortran95, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "sweep.f90", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "sweep", file: !1, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocation(line: 12, column: 7, scope: !3)
