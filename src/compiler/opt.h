/* `heddle-compile opt`, for the tests of passes: it runs the named steps on a file of LLVM's text, and prints
 * the result. A function called heddle.root is the root. */
#ifndef HEDDLE_COMPILER_OPT_H
#define HEDDLE_COMPILER_OPT_H

#include "compiler/compilation.h"

void run_named_steps(const struct request *request);

/* Prints the name of each step of each pipeline. */
void list_steps(void);

#endif
