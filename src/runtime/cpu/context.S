/* context.h for the calling conventions of AArch64 and x86-64. */

.macro begin_function name
    .globl \name
    .hidden \name
    .type \name, @function
    .p2align 4
\name:
    .cfi_startproc
.endm

.macro end_function name
    .cfi_endproc
    .size \name, . - \name
.endm

#ifdef __aarch64__

/* 160 bytes of registers, and cli/heddle_gdb.py knows their order. */
.macro each_pair action
    \action x19, x20, 0
    \action x21, x22, 16
    \action x23, x24, 32
    \action x25, x26, 48
    \action x27, x28, 64
    \action x29, x30, 80
    \action d8, d9, 96
    \action d10, d11, 112
    \action d12, d13, 128
    \action d14, d15, 144
.endm

.macro save_pair first, second, offset
    stp \first, \second, [sp, \offset]
    .cfi_rel_offset \first, \offset
    .cfi_rel_offset \second, \offset + 8
.endm

.macro restore_pair first, second, offset
    ldp \first, \second, [sp, \offset]
    .cfi_restore \first
    .cfi_restore \second
.endm

.macro save_caller
    sub sp, sp, 160
    .cfi_adjust_cfa_offset 160
    each_pair save_pair
    mov x9, sp
    str x9, [x0]
.endm

.macro restore_from context
    ldr x9, [\context]
    mov sp, x9
    .cfi_def_cfa_offset 160
    each_pair restore_pair
    add sp, sp, 160
    .cfi_def_cfa_offset 0
    ret
.endm

.macro call_on_new_stack
    mov sp, x1
    .cfi_undefined x30
    mov x29, xzr
    mov x0, x3
    blr x2
    brk 1
.endm

#define FIRST_ARGUMENT x0
#define SECOND_ARGUMENT x1

#else

.macro save_caller
    .irp register, rbp, rbx, r12, r13, r14, r15
    push %\register
    .cfi_adjust_cfa_offset 8
    .cfi_rel_offset %\register, 0
    .endr
    mov %rsp, (%rdi)
.endm

.macro restore_from context
    mov (\context), %rsp
    .cfi_def_cfa_offset 56
    .irp register, r15, r14, r13, r12, rbx, rbp
    pop %\register
    .cfi_adjust_cfa_offset -8
    .cfi_restore %\register
    .endr
    ret
.endm

.macro call_on_new_stack
    mov %rsi, %rsp
    .cfi_undefined %rip
    xor %ebp, %ebp
    mov %rcx, %rdi
    call *%rdx
    ud2
.endm

#define FIRST_ARGUMENT %rdi
#define SECOND_ARGUMENT %rsi

#endif

    .text

begin_function context_switch
    save_caller
    restore_from SECOND_ARGUMENT
end_function context_switch

begin_function context_resume
    restore_from FIRST_ARGUMENT
end_function context_resume

/* With the return address undefined, debuggers and profilers stop unwinding here. */
begin_function context_start
    save_caller
    call_on_new_stack
end_function context_start

    .section .note.GNU-stack, "", @progbits
