/* The device library's bitcode. Carrying it here makes the compiler's file the one thing that the cache has to
 * know the identity of. */

.macro embed name, file
    .globl \name\()_start, \name\()_end
    .hidden \name\()_start, \name\()_end
    .p2align 4
\name\()_start:
    .incbin "\file"
\name\()_end:
.endm

    .section .rodata
    embed library_direct, library_direct.bc
    embed library_state_machine, library_state_machine.bc
    embed library_cpu, library_cpu.bc
    embed library_nvidia, library_nvidia.bc
    embed library_opencl, library_opencl.bc
    embed library_opencl_extensions, library_opencl_extensions.bc
    embed library_common_clc, library_common_clc.bc
    embed library_clc, HEDDLE_LIBCLC

    .section .note.GNU-stack, "", @progbits
