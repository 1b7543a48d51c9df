/* A part of base/machine.h. */
#ifndef HEDDLE_BASE_MACHINE_X86_64_H
#define HEDDLE_BASE_MACHINE_X86_64_H

#include <cpuid.h>
#include <fpu_control.h>
#include <signal.h>
#include <string.h>
#include <x86intrin.h>

/* What LLVM's trap instruction raises. */
enum { MACHINE_TRAP_SIGNAL = SIGILL };

/* Puts on the stack every register that the function's caller can expect to survive the call. */
#define MACHINE_SAVE_REGISTERS(stack_pointer) \
    __asm__ volatile("mov %%rsp, %0"          \
                     : "=r"(stack_pointer)    \
                     :                        \
                     : "rbx", "rbp", "r12", "r13", "r14", "r15", "memory")

/* A clock that takes a few nanoseconds to read, and ticks a few times in one. */
static inline uint64_t machine_ticks(void)
{
    return __rdtsc();
}

/* For each turn of a loop that waits for another thread. */
static inline void machine_pause(void)
{
    _mm_pause();
}

/* Kernels compute with SSE alone, but printf takes its rounding from the x87 unit. */
struct float_modes {
    unsigned sse;
    fpu_control_t x87;
};

/* Rounds to nearest and traps on nothing from here on. Returns the thread's modes before. */
static inline struct float_modes machine_enter_float_modes(bool flushes_subnormals)
{
    const fpu_control_t default_x87 = _FPU_DEFAULT;
    struct float_modes before = {.sse = _mm_getcsr()};
    _FPU_GETCW(before.x87);
    if (before.x87 != default_x87)
        _FPU_SETCW(default_x87);
    unsigned sse = _MM_MASK_MASK | (flushes_subnormals ? _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON : 0);
    if ((before.sse & ~_MM_EXCEPT_MASK) != sse)
        _mm_setcsr(sse);
    return before;
}

static inline void machine_restore_float_modes(struct float_modes modes)
{
    if (_mm_getcsr() != modes.sse)
        _mm_setcsr(modes.sse);
    if (modes.x87 != _FPU_DEFAULT)
        _FPU_SETCW(modes.x87);
}

/* How many of the levels of enum heddle_isa the processor has. */
static inline int machine_isa_levels(void)
{
    return !!__builtin_cpu_supports("x86-64-v2") + !!__builtin_cpu_supports("x86-64-v3") +
           !!__builtin_cpu_supports("x86-64-v4");
}

/* As PCI numbers it. */
static inline unsigned machine_vendor(void)
{
    enum { AMD = 0x1022, INTEL = 0x8086 };
    return __builtin_cpu_is("amd") ? AMD : INTEL;
}

static inline struct machine_name machine_name(void)
{
    const unsigned first_leaf = 0x80000002;
    uint32_t words[3][4];
    for (unsigned i = 0; i < 3; i++)
        __cpuid(first_leaf + i, words[i][0], words[i][1], words[i][2], words[i][3]);
    struct machine_name name = {""};
    memcpy(name.text, words, sizeof words);
    return name;
}

#endif
