/* A part of base/machine.h. */
#ifndef HEDDLE_BASE_MACHINE_AARCH64_H
#define HEDDLE_BASE_MACHINE_AARCH64_H

#include <arm_acle.h>
#include <signal.h>

enum { MACHINE_TRAP_SIGNAL = SIGTRAP };

#define MACHINE_SAVE_REGISTERS(stack_pointer)                                                             \
    __asm__ volatile("mov %0, sp"                                                                         \
                     : "=r"(stack_pointer)                                                                \
                     :                                                                                    \
                     : "x19", "x20", "x21", "x22", "x23", "x24", "x25", "x26", "x27", "x28", "x30", "d8", \
                       "d9", "d10", "d11", "d12", "d13", "d14", "d15", "memory")

/* The counter runs at 24 MHz to 1 GHz, and is scaled to between 2 and 4 GHz. */
static inline uint64_t machine_ticks(void)
{
    return __arm_rsr64("cntvct_el0") << __builtin_clz((uint32_t)__arm_rsr64("cntfrq_el0") | 1);
}

/* `yield` takes no time on a core without threads of its own. */
static inline void machine_pause(void)
{
    __builtin_arm_isb(15);
}

struct float_modes {
    uint64_t control, status;
};

static inline struct float_modes machine_enter_float_modes(bool flushes_subnormals)
{
    const uint64_t flush_to_zero = 1 << 24, control = flushes_subnormals ? flush_to_zero : 0;
    struct float_modes before = {__arm_rsr64("fpcr"), __arm_rsr64("fpsr")};
    if (before.control != control)
        __arm_wsr64("fpcr", control);
    return before;
}

static inline void machine_restore_float_modes(struct float_modes modes)
{
    if (__arm_rsr64("fpcr") != modes.control)
        __arm_wsr64("fpcr", modes.control);
    if (__arm_rsr64("fpsr") != modes.status)
        __arm_wsr64("fpsr", modes.status);
}

static inline int machine_isa_levels(void)
{
    return 1;
}

static inline unsigned machine_vendor(void)
{
    enum { ARM = 0x13b5 };
    return ARM;
}

/* The processor has numbers, but no name. */
static inline struct machine_name machine_name(void)
{
    return (struct machine_name){"AArch64 processor"};
}

#endif
