/* The CPU device under `heddle check`: the checker keeps its memory, and runs its launches one at a time. */
#ifndef HEDDLE_RUNTIME_CPU_CHECKED_H
#define HEDDLE_RUNTIME_CPU_CHECKED_H

#include "abi/check.h"
#include "abi/kernel.h"
#include "runtime/device.h"

/* Replaces the operations on memory. */
struct heap *use_checked_memory(struct device_operations *operations);

struct checked_code {
    const struct heddle_kernel_info *kernel;
    const struct heddle_kernel_descriptor *descriptor;
    const struct heddle_check_descriptor *checks;
};

/* As cpu_launch. */
bool checked_launch(const struct checked_code *code, const struct heddle_launch *launch,
                    const struct heddle_block *model, struct heddle_error *error);

#endif
