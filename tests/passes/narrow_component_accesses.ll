; `v->z = value` stores one component, so that another thread may store another.
; RUN: --passes narrow_component_accesses
; CHECK-NOT: load <4 x float>
; CHECK: [[Z:%.+]] = getelementptr float, ptr %vector, i64 2
; CHECK-NEXT: store float %value, ptr [[Z]], align 4
define void @kernel(ptr %vector, float %value) {
  %old = load <4 x float>, ptr %vector, align 16
  %new = insertelement <4 x float> %old, float %value, i64 2
  store <4 x float> %new, ptr %vector, align 16
  ret void
}
