/* Buffers. The host can address a CPU's memory, so there nothing has a second copy. On a GPU the host has a
 * view of its own, which maps and unmaps bring up to date. */
#ifndef HEDDLE_OPENCL_BUFFER_H
#define HEDDLE_OPENCL_BUFFER_H

#include "opencl/submission.h"

struct mapping {
    char *pointer;
    size_t offset, bytes;
    bool is_for_writing;
    struct mapping *next;
};

struct _cl_mem {
    struct object object;
    cl_context context;
    cl_mem parent; /* of a sub-buffer */
    cl_mem_flags flags;
    struct properties properties;
    char *memory; /* the device's */
    char *view;   /* the host's; on a GPU, null until the first map unless it is the program's, and under
                     driver_lock */
    size_t bytes;
    struct mapping *mappings; /* under driver_lock */
};

static inline cl_mem whole_of(cl_mem buffer)
{
    return buffer->parent ? buffer->parent : buffer;
}

static inline size_t origin_of(cl_mem buffer)
{
    return (size_t)(buffer->memory - whole_of(buffer)->memory);
}

/* A sub-buffer is seen through its parent's view. Null if the host has no memory for one. */
char *view_of(cl_mem buffer);

enum host_access { HOST_READS = 1, HOST_WRITES = 2 };

/* For a queue that has been checked. */
cl_int check_buffer(cl_command_queue queue, cl_mem buffer, unsigned host_access);
cl_int check_span(cl_mem buffer, size_t offset, size_t bytes);

#endif
