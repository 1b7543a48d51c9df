; The result is a shared object with the CPU's instructions.
; RUN: --passes retarget,emit_object --isa avx2
; RUN: --passes retarget,emit_object --isa neon | ARM
; ARM: file format elf64-littleaarch64
; ARM: mul v{{.*}}.4s
; CHECK: file format elf64-x86-64
; CHECK: <kernel>:
; CHECK: vpmulld {{.*}}%ymm
define <8 x i32> @kernel(<8 x i32> %x, <8 x i32> %y) {
  %product = mul <8 x i32> %x, %y
  ret <8 x i32> %product
}
