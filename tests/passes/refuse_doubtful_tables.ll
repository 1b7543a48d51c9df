; Where no fence stands in its way, LLVM 22 makes a masked choice of bits with the wrong table. That is refused.
; RUN: not --passes retarget,emit_object --isa avx512
; CHECK: it would get a masked vpternlog wrong
define <16 x i32> @kernel(<16 x i32> %x, <16 x i32> %y, i16 %flags) {
  %mask = bitcast i16 %flags to <16 x i1>
  %low = and <16 x i32> %x, splat (i32 15)
  %high = and <16 x i32> %y, splat (i32 -16)
  %both = or <16 x i32> %low, %high
  %chosen = select <16 x i1> %mask, <16 x i32> %both, <16 x i32> %x
  ret <16 x i32> %chosen
}
