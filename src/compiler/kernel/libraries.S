/* The device library's bitcode. Carrying it here makes the compiler's file the one thing that the cache has to
 * know the identity of. */

.macro embed name
    .globl \name\()_start, \name\()_end
    .hidden \name\()_start, \name\()_end
    .p2align 4
\name\()_start:
    .incbin "\name\().bc"
\name\()_end:
.endm

    .section .rodata
    embed library_direct
    embed library_state_machine
    embed library_cpu

    .section .note.GNU-stack, "", @progbits
