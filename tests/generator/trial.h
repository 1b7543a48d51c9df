/* Builds a batch of kernels and holds the SIMD engine, under each instruction set, and the checker to the
 * reference engine.
 */
#ifndef HEDDLE_GENERATOR_TRIAL_H
#define HEDDLE_GENERATOR_TRIAL_H

#include "base/error.h"
#include "program.h"

/* Kernels 0 to 9 share a program and an optimization level, then 10 to 19, and so on. */
enum { BATCH_KERNELS = 10 };

struct trial {
    char *folder; /* holds the program, its cache and its output */
    bool built;
};

/* What is held to the reference engine. */
struct rivals {
    const char *isa; /* of the SIMD engine; null for each in turn */
    bool lacks_simd, lacks_checker;
};

/* What went wrong with a kernel. */
struct verdict {
    const char *engine;
    const char *isa;
    bool ran; /* to its end, with a wrong result */
    struct heddle_error error;
};

/* The instruction sets that this machine has, widest first, ending with null. */
const char *const *trial_isas(void);

struct trial trial_begin(const struct batch *batch);
bool trial_check(const struct trial *trial, int kernel, struct rivals rivals, struct verdict *verdict);
void trial_end(struct trial *trial);

/* Writes a batch of one kernel where it will stay, and prints its path and how to run it. */
void trial_keep(const struct batch *batch, const char *suffix, const struct verdict *verdict);

#endif
