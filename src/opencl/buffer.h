/* Buffers. The host can address the device's memory, so nothing has a second copy. */
#ifndef HEDDLE_OPENCL_BUFFER_H
#define HEDDLE_OPENCL_BUFFER_H

#include "opencl/event.h"

struct _cl_mem {
    struct object object;
    cl_context context;
    cl_mem parent; /* of a sub-buffer */
    cl_mem_flags flags;
    struct properties properties;
    char *memory;
    size_t bytes;
    struct mapping *mappings; /* under schedule_lock */
};

enum host_access { HOST_READS = 1, HOST_WRITES = 2 };

/* For a queue that has been checked. */
cl_int check_buffer(cl_command_queue queue, cl_mem buffer, unsigned host_access);
cl_int check_span(cl_mem buffer, size_t offset, size_t bytes);

#endif
