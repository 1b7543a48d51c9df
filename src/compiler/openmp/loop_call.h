/* clang's call that deals out a loop with a static schedule. It is given the addresses of four variables. */
#ifndef HEDDLE_COMPILER_OPENMP_LOOP_CALL_H
#define HEDDLE_COMPILER_OPENMP_LOOP_CALL_H

#include "compiler/ir/ir.h"

enum { LOOP_SCHEDULE = 2, LOOP_IS_LAST, LOOP_LOWER, LOOP_UPPER, LOOP_STRIDE, LOOP_STEP, LOOP_CHUNK };

static inline bool calls_prefix(LLVMValueRef value, const char *prefix)
{
    return callee_of(value) && starts_with(name_of(callee_of(value)), prefix);
}

static inline bool starts_static_loop(LLVMValueRef value)
{
    return calls_prefix(value, "__kmpc_for_static_init_") && LLVMGetNumArgOperands(value) > LOOP_CHUNK;
}

static inline bool is_load_of(LLVMValueRef value, LLVMValueRef address)
{
    return LLVMIsALoadInst(value) && LLVMGetOperand(value, 0) == address;
}

#endif
