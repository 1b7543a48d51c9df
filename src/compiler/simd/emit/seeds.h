/* The values from which a thread's ids are computed, which geometry.h names. */
#ifndef HEDDLE_COMPILER_SIMD_EMIT_SEEDS_H
#define HEDDLE_COMPILER_SIMD_EMIT_SEEDS_H

#include "compiler/simd/emit/emitter.h"

/* False if it is no such call. */
bool emit_seed(struct emitter *e, LLVMValueRef call);
LLVMValueRef build_seed_vector(struct emitter *e, const char *name);

#endif
