#ifndef HEDDLE_COMPILER_MODULE_REDUCTIONS_H
#define HEDDLE_COMPILER_MODULE_REDUCTIONS_H

#include "compiler/compilation.h"

/* For the branch on the result of a reduction's call. Each thread or team then takes the side that combines,
 * in its turn. */
void combine_in_turns(struct compilation *compilation, LLVMValueRef branch);

#endif
