/* What `heddle nvcc` has done to device code at build time, once that is whole. */
#ifndef HEDDLE_COMPILER_CUDA_PACK_H
#define HEDDLE_COMPILER_CUDA_PACK_H

#include "compiler/steps.h"

struct step_list steps_of_packing(void);

/* Writes the bitcode for a program to hold. It then fails if a kernel needs what the device lacks. */
void pack_cuda_module(const struct request *request);

#endif
