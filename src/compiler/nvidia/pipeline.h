/* From bitcode to the PTX of one kernel, as abi/gpu.h describes it. */
#ifndef HEDDLE_COMPILER_NVIDIA_PIPELINE_H
#define HEDDLE_COMPILER_NVIDIA_PIPELINE_H

#include "compiler/steps.h"

/* Writes the request's output, or ends the process with a message. */
void compile_ptx(const struct request *request);

struct step_list steps_of_gpu(void);

#endif
