/* clang's call that opens a parallel region, and the function that it outlines the region into. */
#ifndef HEDDLE_COMPILER_OPENMP_PARALLEL_CALL_H
#define HEDDLE_COMPILER_OPENMP_PARALLEL_CALL_H

#include "compiler/ir/ir.h"

/* The second is proc_bind in clang's call, and a cap on the team in OUTERMOST_PARALLEL. */
enum { PARALLEL_THREADS = 3, PARALLEL_USEFUL_THREADS, PARALLEL_BODY, PARALLEL_WRAPPER, PARALLEL_CAPTURES };

/* The function's parameters are two pointers to thread numbers, and then the captured values. */
enum { FIRST_CAPTURE = 2 };

#define OUTERMOST_PARALLEL "__heddle_outermost_parallel"
#define NESTED_PARALLEL "__heddle_nested_parallel"

static inline bool opens_parallel_region(LLVMValueRef function)
{
    return starts_with(name_of(function), "__kmpc_parallel_51") ||
           starts_with(name_of(function), "__kmpc_parallel_60");
}

/* An array of clang's calls. */
LLVMValueRef *parallel_calls(LLVMModuleRef module);

#endif
