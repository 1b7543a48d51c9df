/* The CPU device's memory. */
#ifndef HEDDLE_RUNTIME_CPU_MEMORY_H
#define HEDDLE_RUNTIME_CPU_MEMORY_H

#include "runtime/heap.h"

/* All CPU devices share it. */
extern struct heap cpu_heap;

/* What the machine has, or what the control groups allow if that is less. */
uint64_t cpu_memory_total(void);

/* As memmove, on several threads where that pays. */
void cpu_memory_copy(void *destination, const void *source, size_t bytes);
void cpu_memory_fill(void *destination, unsigned char value, size_t bytes);

#endif
