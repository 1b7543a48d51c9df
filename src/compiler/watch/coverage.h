#ifndef HEDDLE_COMPILER_WATCH_COVERAGE_H
#define HEDDLE_COMPILER_WATCH_COVERAGE_H

#include "compiler/compilation.h"

/* Replaces the request's input, the device code of one source. The output is for linking into the host's
 * code. */
void split_off_coverage(const struct request *request);

/* Instruments the module for gcov, as clang would the host's. */
void count_arcs(struct compilation *compilation);

#endif
