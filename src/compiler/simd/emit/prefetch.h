/* Prefetching. */
#ifndef HEDDLE_COMPILER_SIMD_EMIT_PREFETCH_H
#define HEDDLE_COMPILER_SIMD_EMIT_PREFETCH_H

#include "compiler/simd/emit/access.h"

/* For a contiguous access. */
void prefetch_ahead(const struct access *access);
/* For a load in which each lane has a record of its own, also if there is only one lane. */
void prefetch_records(const struct access *access);

#endif
