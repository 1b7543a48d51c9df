; In a module with C++, a caller in C++ passes its object itself, and a caller in C makes the copy.
; RUN: --passes pass_objects_in_place
; CHECK: define void @callee(ptr %object)
; CHECK-LABEL: define void @from_cxx(
; CHECK-NEXT: call void @callee(ptr %object)
; CHECK-LABEL: define void @from_c(
; CHECK: call void @llvm.memcpy{{.*}} [[COPY:%[0-9]+]], ptr {{.*}}%object, i64 8
; CHECK-NEXT: call void @callee(ptr [[COPY]])
%class.Pair = type { i32, i32 }

define void @callee(ptr byval(%class.Pair) %object) {
  ret void
}

define void @from_cxx(ptr %object) !dbg !3 {
  call void @callee(ptr byval(%class.Pair) %object)
  ret void
}

define void @from_c(ptr %object) {
  call void @callee(ptr byval(%class.Pair) %object)
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "a.cpp", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "from_cxx", file: !1, line: 1, spFlags: DISPFlagDefinition, unit: !0)
