/* Buffers, and what images have in common with them. The host can address a CPU's memory, so there nothing
 * has a second copy. On a GPU the host has a view of its own, which maps and unmaps bring up to date. */
#ifndef HEDDLE_OPENCL_BUFFER_H
#define HEDDLE_OPENCL_BUFFER_H

#include "abi/opencl_image.h"
#include "opencl/submission.h"

struct mapping {
    char *pointer;
    size_t origin[3], region[3]; /* in a buffer's bytes, or an image's texels */
    cl_map_flags flags;
    struct mapping *next;
};

struct _cl_mem {
    struct object object;
    cl_context context;
    cl_mem_object_type type;
    cl_mem parent; /* of a sub-buffer, or of an image that is made from it */
    cl_mem_flags flags;
    struct properties properties;
    char *memory; /* the device's */
    char *view;   /* the host's; on a GPU, null until the first map unless it is the program's, and under
                     driver_lock */
    size_t bytes;
    struct mapping *mappings; /* under driver_lock */
    /* Of an image. */
    struct heddle_opencl_image descriptor;
    struct heddle_texel_format format;
};

enum {
    KERNEL_ACCESS = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY,
    HOST_ACCESS = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS,
    HOST_POINTER = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR,
};

#define REQUIRE_BUFFER(handle)                                                                               \
    REQUIRE(is_object(handle, KIND_MEMORY) && (handle)->type == CL_MEM_OBJECT_BUFFER, CL_INVALID_MEM_OBJECT, \
            "%p is no buffer, or has been released.", (void *)(handle))
#define REQUIRE_IMAGE(handle)                                                                                \
    REQUIRE(is_object(handle, KIND_MEMORY) && (handle)->type != CL_MEM_OBJECT_BUFFER, CL_INVALID_MEM_OBJECT, \
            "%p is no image, or has been released.", (void *)(handle))

cl_int check_flags(cl_mem_flags flags, cl_mem_flags allowed);
/* For an object that has no parent. */
cl_int check_source(const cl_mem_properties *properties, cl_mem_flags flags, const void *host);
/* Adds those that an object takes from its parent. */
cl_int inherit_flags(cl_mem_flags parent, cl_mem_flags *flags);

/* For arguments that have been checked. It copies from `host` if that is not to be used in place. */
cl_int create_memory(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                     size_t bytes, void *host, cl_mem *result);
cl_int create_child(cl_mem parent, cl_mem_flags flags, size_t origin, size_t bytes, cl_mem *result);

static inline cl_mem whole_of(cl_mem buffer)
{
    while (buffer->parent)
        buffer = buffer->parent;
    return buffer;
}

static inline size_t origin_of(cl_mem buffer)
{
    return (size_t)(buffer->memory - whole_of(buffer)->memory);
}

/* A sub-buffer is seen through its parent's view. Null if the host has no memory for one. */
char *view_of(cl_mem buffer);

enum host_access { HOST_READS = 1, HOST_WRITES = 2 };

/* For a queue that has been checked. */
cl_int check_access(cl_command_queue queue, cl_mem buffer, unsigned host_access);
cl_int check_buffer(cl_command_queue queue, cl_mem buffer, unsigned host_access);
cl_int check_span(cl_mem buffer, size_t offset, size_t bytes);

#endif
