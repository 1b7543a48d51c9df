/* The vector form of an instruction that is_pure. */
#ifndef HEDDLE_COMPILER_SIMD_EMIT_ARITHMETIC_H
#define HEDDLE_COMPILER_SIMD_EMIT_ARITHMETIC_H

#include "compiler/simd/emit/emitter.h"

LLVMValueRef widen(struct emitter *e, LLVMValueRef instruction);

#endif
