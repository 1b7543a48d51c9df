#include "compiler/target.h"

#define X86_64 .triple = "x86_64-unknown-linux-gnu", .narrowest_register_bits = 128, .scalar_registers = 14

const struct target gpu_target = {
    .name = "ptx",
    .triple = "nvptx64-nvidia-cuda",
    .is_gpu = true,
};

const struct target cpu_targets[CPU_TARGET_COUNT] = {
    {.name = "sse4.2", X86_64, .llvm_cpu = "x86-64-v2", .register_bits = 128, .vector_registers = 16},
    {.name = "avx2",
     X86_64,
     .llvm_cpu = "x86-64-v3",
     .register_bits = 256,
     .vector_registers = 16,
     .has_fma = true,
     .converts_halves = true,
     .least_masked_move_bytes = 4},
    {.name = "avx512",
     X86_64,
     .llvm_cpu = "x86-64-v4",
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
};
