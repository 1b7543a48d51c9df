/* What the values that a function loads are for, in code as the front end wrote it. */
#ifndef HEDDLE_COMPILER_CHECK_FLOWS_H
#define HEDDLE_COMPILER_CHECK_FLOWS_H

#include "compiler/compilation.h"
#include "compiler/support/call_graph.h"

/* Those that may decide where a thread goes, here or in a caller. */
function_set values_that_decide(const struct compilation *compilation, LLVMValueRef function);
/* Those that may be a guess for a compare-exchange. `exchanging` are the functions that reach one. */
function_set values_that_guess(LLVMValueRef function, function_set exchanging);

#endif
