/* The vector form of a call that is_pure. */
#ifndef HEDDLE_COMPILER_SIMD_EMIT_PURE_CALLS_H
#define HEDDLE_COMPILER_SIMD_EMIT_PURE_CALLS_H

#include "compiler/simd/emit/emitter.h"

LLVMValueRef widen_call(struct emitter *e, LLVMValueRef call);

#endif
