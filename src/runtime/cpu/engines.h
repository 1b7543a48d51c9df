/* The two ways to run blocks. Each call is one worker, and returns when the grid has no block left for it. */
#ifndef HEDDLE_RUNTIME_CPU_ENGINES_H
#define HEDDLE_RUNTIME_CPU_ENGINES_H

#include "runtime/cpu/grid.h"

void simd_engine_run(const struct share *share);
void reference_engine_run(const struct share *share);

#endif
