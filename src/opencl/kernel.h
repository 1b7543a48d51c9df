#ifndef HEDDLE_OPENCL_KERNEL_H
#define HEDDLE_OPENCL_KERNEL_H

#include "opencl/platform.h"
#include "opencl/program.h"

struct argument {
    bool is_set;
    bool is_foreign;     /* a pointer into the program's own memory */
    cl_mem buffer;       /* or an image; not retained, as OpenCL has it */
    uint64_t value;      /* what fits in a slot, or the size of local memory */
    size_t value_offset; /* among the kernel's values, if it is passed by address */
};

struct _cl_kernel {
    struct object object;
    cl_program program;
    struct heddle_kernel *code;
    const struct heddle_kernel_info *info;
    struct argument *arguments;
    char *values;
    size_t value_bytes;
    bool reaches_host_memory;          /* the program has said so */
    struct work *_Atomic spare_launch; /* so that a launch need not allocate */
};

static inline uint32_t sub_group_size_of(const struct heddle_kernel_info *info)
{
    return info->flags >> HEDDLE_KERNEL_SUB_GROUP_SHIFT ? info->flags >> HEDDLE_KERNEL_SUB_GROUP_SHIFT
                                                        : device_limits()->warp_size;
}

/* With the arguments as they are now, each rounded up to HEDDLE_VALUE_ALIGNMENT but the last. */
uint64_t local_argument_bytes(cl_kernel kernel);

#endif
