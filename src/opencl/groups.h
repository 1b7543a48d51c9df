/* From the sizes that a launch names to its work-groups. */
#ifndef HEDDLE_OPENCL_GROUPS_H
#define HEDDLE_OPENCL_GROUPS_H

#include "opencl/api.h"

/* Any of the three arrays may be null. An empty range has no groups in any dimension. */
cl_int plan_range(const struct heddle_kernel_info *kernel, cl_uint dimensions, const size_t *offset,
                  const size_t *global, const size_t *local, struct heddle_range *range);

#endif
