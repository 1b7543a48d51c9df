/* context.h for the System V ABI of x86-64. */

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

    .text

begin_function context_switch
    save_caller
    restore_from %rsi
end_function context_switch

begin_function context_resume
    restore_from %rdi
end_function context_resume

begin_function context_start
    save_caller
    mov %rsi, %rsp
    /* Debuggers and profilers stop unwinding here. */
    .cfi_undefined %rip
    xor %ebp, %ebp
    mov %rcx, %rdi
    call *%rdx
    ud2
end_function context_start

    .section .note.GNU-stack, "", @progbits
