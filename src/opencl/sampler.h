#ifndef HEDDLE_OPENCL_SAMPLER_H
#define HEDDLE_OPENCL_SAMPLER_H

#include "opencl/context.h"

struct _cl_sampler {
    struct object object;
    cl_context context;
    struct properties properties;
    cl_bool is_normalized;
    cl_addressing_mode addressing;
    cl_filter_mode filter;
};

/* What a kernel gets for it. */
uint64_t slot_of_sampler(cl_sampler sampler);

#endif
