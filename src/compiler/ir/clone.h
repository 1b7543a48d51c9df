/* Copying and deleting function bodies, which LLVM's C API leaves to its users. */
#ifndef HEDDLE_COMPILER_IR_CLONE_H
#define HEDDLE_COMPILER_IR_CLONE_H

#include "compiler/ir/graph.h"

/* A new function of the same type, with no attributes, that holds the blocks which the entry leads to. Those
 * may use no value from any other block. */
LLVMValueRef clone_reachable_code(LLVMValueRef function, const char *name);

/* Returns the header of the copy, to which the caller has to lead the loop's preheader too. Outside the loop,
 * only the phis of its exits may use its values, as after LLVM's `lcssa`. */
LLVMBasicBlockRef clone_loop(const struct graph *graph, int header);

void delete_body(LLVMValueRef function);

#endif
