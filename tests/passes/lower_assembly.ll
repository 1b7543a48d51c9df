; PTX's fences become LLVM's. Other assembly is left for check_symbols to refuse.
; RUN: --passes lower_assembly
; CHECK: fence syncscope("singlethread") seq_cst
; CHECK-NEXT: fence seq_cst
; CHECK-NEXT: asm sideeffect "brkpt;"
define void @kernel() {
  call void asm sideeffect "membar.cta;", ""()
  call void asm sideeffect "  fence.acq_rel.gpu;", ""()
  call void asm sideeffect "brkpt;", ""()
  ret void
}
