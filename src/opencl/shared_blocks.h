/* The allocations of shared virtual memory and of Intel's unified shared memory. On a CPU all are alike. */
#ifndef HEDDLE_OPENCL_SHARED_BLOCKS_H
#define HEDDLE_OPENCL_SHARED_BLOCKS_H

#include "opencl/context.h"

struct shared_block {
    char *start;
    size_t bytes;
    cl_context context;
    cl_device_id device; /* or null */
    cl_unified_shared_memory_type_intel type;
    cl_mem_alloc_flags_intel flags;
};

/* Sets `start`. The alignment is 0 or a power of two. */
cl_int allocate_shared_block(struct shared_block *block, size_t alignment);
/* Null is no mistake. */
cl_int free_shared_block(cl_context context, void *start);
/* For any address in it. */
bool find_shared_block(const void *address, struct shared_block *block);

#endif
