; A masked load stays an instruction of its own. As the operand of the shuffle it would read every lane.
; RUN: --passes retarget,fence_faulty_combinations,emit_object --isa avx512
; CHECK: vmov{{[a-z0-9]+}} (%rdi), %zmm{{[0-9]+}} {%k1} {z}
define <16 x i32> @kernel(ptr %from, <16 x i32> %lanes, i16 %flags) {
  %mask = bitcast i16 %flags to <16 x i1>
  %loaded = call <16 x i32> @llvm.masked.load.v16i32.p0(ptr align 4 %from, <16 x i1> %mask, <16 x i32> poison)
  %moved = call <16 x i32> @llvm.x86.avx512.permvar.si.512(<16 x i32> %loaded, <16 x i32> %lanes)
  %chosen = select <16 x i1> %mask, <16 x i32> %moved, <16 x i32> zeroinitializer
  ret <16 x i32> %chosen
}
