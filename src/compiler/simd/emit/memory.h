/* Loads and stores. */
#ifndef HEDDLE_COMPILER_SIMD_EMIT_MEMORY_H
#define HEDDLE_COMPILER_SIMD_EMIT_MEMORY_H

#include "compiler/simd/emit/emitter.h"

void emit_load(struct emitter *e, LLVMValueRef load);
void emit_store(struct emitter *e, LLVMValueRef store);

#endif
