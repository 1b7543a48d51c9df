/* Under `heddle check`, the checker keeps the CPU device's memory. */
#ifndef HEDDLE_RUNTIME_CPU_CHECKED_MEMORY_H
#define HEDDLE_RUNTIME_CPU_CHECKED_MEMORY_H

#include "runtime/device.h"

/* Replaces the operations on memory. */
struct heap *use_checked_memory(struct device_operations *operations);

#endif
