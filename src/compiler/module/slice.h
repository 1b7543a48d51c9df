/* Copies a kernel, and all that it reaches, to a module of its own. The time that this takes depends only on
 * the size of the copy. */
#ifndef HEDDLE_COMPILER_MODULE_SLICE_H
#define HEDDLE_COMPILER_MODULE_SLICE_H

#include <llvm-c/ExternC.h>
#include <llvm-c/Types.h>
#include <stdbool.h>

LLVM_C_EXTERN_C_BEGIN

/* Once, before any copy. It removes the names of types, whose numbers depend on unrelated code, and the lists
 * through which any function's debug information would reach all of the module's. */
void prepare_for_slices(LLVMModuleRef module);

/* Returns a global's name in the copy, from malloc. */
typedef char *slice_namer(LLVMValueRef global, const void *argument);

/* The kernel is the copy's first function. Without `copies_debug_info`, functions and instructions keep the
 * original's subprograms and locations, which the caller has to replace, and there are no variables. */
LLVMModuleRef copy_slice(LLVMValueRef kernel, bool copies_debug_info, slice_namer *name,
                         const void *argument);

LLVM_C_EXTERN_C_END

#endif
