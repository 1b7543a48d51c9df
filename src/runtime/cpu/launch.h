/* Running a compiled kernel on the CPU. */
#ifndef HEDDLE_RUNTIME_CPU_LAUNCH_H
#define HEDDLE_RUNTIME_CPU_LAUNCH_H

#include "abi/kernel.h"
#include "base/error.h"
#include "runtime/cpu/trial.h"

/* Runs every block of the grid. Each is like `model`, with its services, scratch, id and the kernel's extra
 * threads added. A trial may be null, and else has versions of the kernel that need no more memory. The error
 * goes on from "kernel at LOCATION ". */
bool cpu_launch(const struct heddle_kernel_descriptor *kernel, const char *location,
                const struct heddle_block *model, struct trial *trial, struct heddle_error *error);

/* The same on one thread, with the checker told of all that happens. `running` points to the model as the
 * kernel has it, for as long as that runs. */
bool cpu_launch_traced(const struct heddle_kernel_descriptor *kernel, const char *location,
                       const struct heddle_block *model, const struct heddle_block **running,
                       struct heddle_error *error);
/* The same on all cores, for screening. */
bool cpu_launch_screened(const struct heddle_kernel_descriptor *kernel, const struct heddle_block *model,
                         const struct heddle_block **running, struct heddle_error *error);

#endif
