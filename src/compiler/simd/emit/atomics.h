/* Atomic updates. */
#ifndef HEDDLE_COMPILER_SIMD_EMIT_ATOMICS_H
#define HEDDLE_COMPILER_SIMD_EMIT_ATOMICS_H

#include "compiler/simd/emit/emitter.h"

void emit_atomic_update(struct emitter *e, LLVMValueRef update);

void emit_compare_exchange(struct emitter *e, LLVMValueRef exchange);

#endif
