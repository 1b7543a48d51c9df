/* Calls of memcpy and memset. */
#ifndef HEDDLE_COMPILER_SUPPORT_TRANSFERS_H
#define HEDDLE_COMPILER_SUPPORT_TRANSFERS_H

#include "compiler/compilation.h"
#include "compiler/ir/ir.h"

uint64_t alignment_of_operand(LLVMValueRef call, unsigned index);
bool is_volatile_transfer(LLVMValueRef instruction);

/* The length must be a constant, and a positive multiple of `element`, which is 1, 2, 4 or 8. */
void expand_into_loop(struct compilation *compilation, LLVMValueRef transfer, uint64_t element);

#endif
