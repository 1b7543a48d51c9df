#include "compiler/target.h"

#include <string.h>

#include "base/isa.h"

#define X86_64                                                              \
    .triple = "x86_64-unknown-linux-gnu", .linker_emulation = "elf_x86_64", \
    .pause_intrinsic = "llvm.x86.sse2.pause", .narrowest_register_bits = 128, .scalar_registers = 14

const struct target gpu_target = {
    .name = "ptx",
    .triple = "nvptx64-nvidia-cuda",
    .is_gpu = true,
};

const struct target cpu_targets[CPU_TARGET_COUNT] = {
    {.name = "sse4.2",
     X86_64,
     .llvm_cpu = "x86-64-v2",
     .sleef_suffixes = {"sse4"},
     .register_bits = 128,
     .vector_registers = 16},
    {.name = "avx2",
     X86_64,
     .llvm_cpu = "x86-64-v3",
     .sleef_suffixes = {"avx2128", "avx2"},
     .register_bits = 256,
     .vector_registers = 16,
     .has_fma = true,
     .converts_halves = true,
     .least_masked_move_bytes = 4},
    {.name = "avx512",
     X86_64,
     .llvm_cpu = "x86-64-v4",
     .sleef_suffixes = {"avx2128", "avx2", "avx512f"},
     .register_bits = 512,
     .vector_registers = 32,
     .has_fma = true,
     .converts_halves = true,
     .has_mask_registers = true,
     .least_masked_move_bytes = 1,
     .has_fast_gathers = true,
     .converts_wide_integers = true,
     .permutes_two_registers = true,
     .has_ternary_logic = true},
    {.name = "neon",
     .triple = "aarch64-unknown-linux-gnu",
     .linker_emulation = "aarch64linux",
     .llvm_cpu = "generic",
     .sleef_suffixes = {"advsimd"},
     .register_bits = 128,
     .narrowest_register_bits = 128,
     .vector_registers = 32,
     .scalar_registers = 28,
     .has_fma = true,
     .converts_halves = true,
     .converts_wide_integers = true,
     .has_weak_memory_order = true},
};

bool is_native(const struct target *target)
{
    return strncmp(target->triple, HEDDLE_ARCH "-", strlen(HEDDLE_ARCH "-")) == 0;
}

const struct target *oldest_native_target(void)
{
    const struct target *target = cpu_targets;
    while (!is_native(target))
        target++;
    return target;
}
