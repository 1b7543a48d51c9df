/* The compiler's two jobs. Each writes the request's output, or ends the process with a message. */
#ifndef HEDDLE_COMPILER_PIPELINE_H
#define HEDDLE_COMPILER_PIPELINE_H

#include "compiler/compilation.h"

void compile_manifest(const struct request *request);
void compile_kernel(const struct request *request);

#endif
