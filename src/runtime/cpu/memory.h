/* The CPU device's memory. */
#ifndef HEDDLE_RUNTIME_CPU_MEMORY_H
#define HEDDLE_RUNTIME_CPU_MEMORY_H

#include <stddef.h>
#include <stdint.h>

#include "parallel/pool.h"

uint64_t cpu_memory_total(void);

/* Aligned to HEDDLE_MEMORY_ALIGNMENT. Null is a failure. */
void *cpu_memory_allocate(size_t bytes, bool zeroed);
/* False, with nothing done, if `memory` is not allocated. */
bool cpu_memory_release(void *memory);

/* As memmove, with the pool's help where that pays. */
void cpu_memory_copy(struct heddle_pool *pool, void *destination, const void *source, size_t bytes);

#endif
