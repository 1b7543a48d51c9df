/* Loads whose addresses are scattered, in the groups of simd/load_groups.h. */
#ifndef HEDDLE_COMPILER_SIMD_EMIT_GATHERS_H
#define HEDDLE_COMPILER_SIMD_EMIT_GATHERS_H

#include "compiler/simd/emit/emitter.h"

/* Defines the load and the rest of its group, and adds them to `e->gathered`. */
void emit_gather(struct emitter *e, LLVMValueRef load);

#endif
