/* The compiler's jobs for a CPU. Each writes the request's output, or ends the process with a message. */
#ifndef HEDDLE_COMPILER_PIPELINE_H
#define HEDDLE_COMPILER_PIPELINE_H

#include "compiler/steps.h"

void cut_module(const struct request *request);
void compile_kernel(const struct request *request);

struct step_list steps_of_module(void);
struct step_list steps_of_kernel(void);

#endif
