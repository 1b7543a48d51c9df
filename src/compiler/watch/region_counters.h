#ifndef HEDDLE_COMPILER_WATCH_REGION_COUNTERS_H
#define HEDDLE_COMPILER_WATCH_REGION_COUNTERS_H

#include "compiler/compilation.h"

/* For code that clang has marked for llvm-cov, before those marks are lowered. */
void repair_region_counters(struct compilation *compilation);

#endif
