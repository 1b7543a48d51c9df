/* How many blocks, of how many threads, a launch gets. */
#ifndef HEDDLE_OPENMP_GEOMETRY_H
#define HEDDLE_OPENMP_GEOMETRY_H

#include "openmp/clang_abi.h"
#include "runtime/runtime.h"

/* Fills in all of the launch but its arguments. The program ends if a clause has a value below 1. */
void geometry_choose(struct heddle_launch *launch, const struct heddle_kernel_info *kernel,
                     const struct heddle_device_info *device, const struct kernel_arguments *request);

#endif
