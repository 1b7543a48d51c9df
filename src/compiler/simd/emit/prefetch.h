/* Prefetching. */
#ifndef HEDDLE_COMPILER_SIMD_EMIT_PREFETCH_H
#define HEDDLE_COMPILER_SIMD_EMIT_PREFETCH_H

#include "compiler/simd/emit/access.h"

/* For a contiguous access. */
void prefetch_ahead(const struct access *access);

#endif
