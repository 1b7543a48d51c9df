/* What a kernel is compiled for. Passes ask for the capability that they need, never for an instruction set's
 * name, so that a new target is one more row of target.c. */
#ifndef HEDDLE_COMPILER_TARGET_H
#define HEDDLE_COMPILER_TARGET_H

#include <stdbool.h>

struct target {
    const char *name; /* as --isa has it */
    const char *triple;
    const char *llvm_cpu;
    const char *linker_emulation;
    const char *pause_intrinsic;   /* for a turn of a loop that waits, or null */
    const char *sleef_suffixes[3]; /* for vectors of 128, 256 and 512 bits */

    unsigned register_bits;
    unsigned narrowest_register_bits;
    unsigned vector_registers, scalar_registers; /* that are free for values */
    unsigned least_masked_move_bytes;            /* of a lane; 0 if it has no masked moves */

    bool is_gpu; /* it runs threads, warps and inline PTX itself, and the other fields are not about it */
    bool has_fma;
    bool converts_halves; /* to and from float, in vectors */
    /* Comparisons give masks in registers of their own, under which any move is as fast as a plain one. */
    bool has_mask_registers;
    bool has_fast_gathers;       /* of lanes of 4 bytes or more */
    bool converts_wide_integers; /* vectors of 64-bit integers, to and from floating point */
    bool permutes_two_registers; /* by a vector of indices, which takes a warp's shuffle in two steps */
    bool has_ternary_logic;
    /* Other cores may see its plain loads and stores in any order, and it loads ahead of a branch. */
    bool has_weak_memory_order;
};

extern const struct target gpu_target;

enum { CPU_TARGET_COUNT = 4 };
extern const struct target cpu_targets[CPU_TARGET_COUNT];

/* Whether it has the architecture of the machine that the compiler runs on. */
bool is_native(const struct target *target);

/* The one that any such machine can run. */
const struct target *oldest_native_target(void);

#endif
