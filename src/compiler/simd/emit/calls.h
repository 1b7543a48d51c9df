/* Calls that have effects. */
#ifndef HEDDLE_COMPILER_SIMD_EMIT_CALLS_H
#define HEDDLE_COMPILER_SIMD_EMIT_CALLS_H

#include "compiler/simd/emit/emitter.h"

void emit_call(struct emitter *e, LLVMValueRef call);

#endif
