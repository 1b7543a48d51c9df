#ifndef HEDDLE_COMPILER_CPU_OPTIMIZE_H
#define HEDDLE_COMPILER_CPU_OPTIMIZE_H

#include "compiler/steps.h"

/* Those that optimize_bound_kernel runs between LLVM's. */
struct step_list steps_before_vectorizers(void);

#endif
