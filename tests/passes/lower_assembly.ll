; PTX becomes ordinary code. What Heddle lacks stays, with the reason, for check_symbols to refuse.
; RUN: --passes lower_assembly
; CHECK-DAG: [[SUM:%.*]] = add i32 %x, 5
; CHECK-DAG: fence syncscope("singlethread") seq_cst
; CHECK-DAG: fence seq_cst
; CHECK-DAG: asm sideeffect "pmevent 3;", ""() [[REFUSED:#[0-9]+]]
; CHECK-DAG: ret i32 [[SUM]]
; CHECK: attributes [[REFUSED]] = {{.*}}does not have this instruction
define i32 @kernel(i32 %x) {
  %sum = call i32 asm "{ .reg .u32 t; mov.u32 t, 5; add.u32 $0, $1, t; }", "=r,r"(i32 %x)
  call void asm sideeffect "membar.cta;", ""()
  call void asm sideeffect "  fence.acq_rel.gpu;", ""()
  call void asm sideeffect "pmevent 3;", ""()
  ret i32 %sum
}
