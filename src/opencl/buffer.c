#include "opencl/buffer.h"

#include <stdlib.h>
#include <utlist.h>

#include "opencl/platform.h"
#include "opencl/shared_blocks.h"

char *view_of(cl_mem buffer)
{
    cl_mem whole = whole_of(buffer);
    pthread_mutex_lock(&driver_lock);
    if (!whole->view)
        whole->view = aligned_alloc(BUFFER_ALIGNMENT, __builtin_align_up(whole->bytes, BUFFER_ALIGNMENT));
    char *view = whole->view;
    pthread_mutex_unlock(&driver_lock);
    return view ? view + origin_of(buffer) : NULL;
}

static cl_uint count_mappings(cl_mem buffer)
{
    cl_uint count;
    struct mapping *mapping;
    pthread_mutex_lock(&driver_lock);
    LL_COUNT(buffer->mappings, mapping, count);
    pthread_mutex_unlock(&driver_lock);
    return count;
}

static void forget_mappings(cl_mem buffer)
{
    for (struct mapping *mapping; (mapping = buffer->mappings);) {
        buffer->mappings = mapping->next;
        free(mapping);
    }
}

static bool lives_in_programs_memory(cl_mem buffer)
{
    return buffer->flags & CL_MEM_USE_HOST_PTR && device_limits()->is_host_addressable;
}

static void destroy_buffer(void *object)
{
    cl_mem buffer = object;
    forget_mappings(buffer);
    if (!buffer->parent && !lives_in_programs_memory(buffer))
        heddle_memory_release(runtime_device(), buffer->memory);
    if (buffer->view != buffer->memory && !(buffer->flags & CL_MEM_USE_HOST_PTR))
        free(buffer->view);
    free(buffer->properties.list);
    release(buffer->parent);
    release(buffer->context);
}

cl_int check_flags(cl_mem_flags flags, cl_mem_flags allowed)
{
    REQUIRE(!(flags & ~allowed), CL_INVALID_VALUE, "the flags 0x%lx are not for such an object.",
            flags & ~allowed);
    REQUIRE(__builtin_popcountl(flags & KERNEL_ACCESS) <= 1 &&
                __builtin_popcountl(flags & HOST_ACCESS) <= 1 &&
                (!(flags & CL_MEM_USE_HOST_PTR) || (flags & HOST_POINTER) == CL_MEM_USE_HOST_PTR),
            CL_INVALID_VALUE, "the flags 0x%lx contradict each other.", flags);
    return CL_SUCCESS;
}

static cl_int give_memory(cl_mem buffer, void *host)
{
    struct heddle_error error;
    if (lives_in_programs_memory(buffer))
        buffer->memory = host;
    else if (!device_limits()->is_host_addressable)
        buffer->memory = heddle_memory_allocate(runtime_device(), buffer->bytes, &error);
    else
        buffer->memory =
            heddle_memory_allocate_common(runtime_device(), HEDDLE_MEMORY_MANAGED, buffer->bytes, &error);
    if (buffer->flags & CL_MEM_USE_HOST_PTR)
        buffer->view = host;
    else if (device_limits()->is_host_addressable)
        buffer->view = buffer->memory;
    bool is_ready = buffer->memory &&
                    (!host || host == buffer->memory ||
                     heddle_memory_write(runtime_device(), buffer->memory, host, buffer->bytes, &error));
    REQUIRE(is_ready, CL_MEM_OBJECT_ALLOCATION_FAILURE, "%s", error.message);
    return CL_SUCCESS;
}

cl_int check_source(const cl_mem_properties *properties, cl_mem_flags flags, const void *host)
{
    REQUIRE(!properties || !*properties, CL_INVALID_PROPERTY, "memory has no property 0x%lx.", *properties);
    TRY(check_flags(flags, KERNEL_ACCESS | HOST_ACCESS | HOST_POINTER));
    REQUIRE(!host == !(flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)), CL_INVALID_HOST_PTR,
            "a host pointer goes with CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR, and with nothing else.");
    return CL_SUCCESS;
}

cl_int create_memory(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                     size_t bytes, void *host, cl_mem *result)
{
    cl_mem buffer = *result = object_create(KIND_MEMORY, sizeof *buffer, destroy_buffer);
    REQUIRE_MEMORY(buffer);
    buffer->context = retain(context);
    buffer->type = CL_MEM_OBJECT_BUFFER;
    buffer->flags = flags ? flags : CL_MEM_READ_WRITE;
    buffer->bytes = bytes;
    cl_int status = copy_properties(&buffer->properties, properties);
    if (status == CL_SUCCESS)
        status = give_memory(buffer, host);
    if (status != CL_SUCCESS)
        release(buffer);
    return status;
}

static cl_int create_buffer(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                            size_t bytes, void *host, cl_mem *result)
{
    REQUIRE_CONTEXT(context);
    TRY(check_source(properties, flags, host));
    REQUIRE(bytes > 0 && bytes <= largest_buffer(), CL_INVALID_BUFFER_SIZE,
            "a buffer has from 1 to %lu bytes, not %zu.", largest_buffer(), bytes);
    struct shared_block block;
    REQUIRE(!(flags & CL_MEM_USE_HOST_PTR) || !find_shared_block(host, &block) ||
                fits_within((size_t)((char *)host - block.start), bytes, block.bytes),
            CL_INVALID_BUFFER_SIZE, "%zu bytes go past the end of the shared allocation.", bytes);
    return create_memory(context, properties, flags, bytes, host, result);
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties *properties,
                                    cl_mem_flags flags, size_t bytes, void *host, cl_int *status_place)
{
    cl_mem buffer = NULL;
    cl_int status = create_buffer(context, properties, flags, bytes, host, &buffer);
    return deliver(buffer, status, status_place);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void *host, cl_int *status_place)
{
    return clCreateBufferWithProperties(context, NULL, flags, bytes, host, status_place);
}

/* A sub-buffer may only give up rights. */
cl_int inherit_flags(cl_mem_flags parent, cl_mem_flags *flags)
{
    TRY(check_flags(*flags, KERNEL_ACCESS | HOST_ACCESS));
    cl_mem_flags kernel = *flags & KERNEL_ACCESS, host = *flags & HOST_ACCESS;
    REQUIRE((!kernel || !(parent & (CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY)) || parent & kernel) &&
                (!host || !(parent & HOST_ACCESS) || parent & host || host == CL_MEM_HOST_NO_ACCESS),
            CL_INVALID_VALUE, "the flags 0x%lx allow what the parent's, 0x%lx, do not.", *flags, parent);
    *flags |= parent & (HOST_POINTER | (kernel ? 0 : KERNEL_ACCESS) | (host ? 0 : HOST_ACCESS));
    return CL_SUCCESS;
}

cl_int create_child(cl_mem parent, cl_mem_flags flags, size_t origin, size_t bytes, cl_mem *result)
{
    cl_mem buffer = *result = object_create(KIND_MEMORY, sizeof *buffer, destroy_buffer);
    REQUIRE_MEMORY(buffer);
    buffer->context = retain(parent->context);
    buffer->type = CL_MEM_OBJECT_BUFFER;
    buffer->parent = retain(parent);
    buffer->flags = flags;
    buffer->memory = parent->memory + origin;
    buffer->bytes = bytes;
    return CL_SUCCESS;
}

static cl_int create_sub_buffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
                                const cl_buffer_region *region, cl_mem *result)
{
    REQUIRE_BUFFER(parent);
    REQUIRE(!parent->parent, CL_INVALID_MEM_OBJECT, "a sub-buffer cannot be divided again.");
    TRY(inherit_flags(parent->flags, &flags));
    REQUIRE(type == CL_BUFFER_CREATE_TYPE_REGION && region, CL_INVALID_VALUE, "a sub-buffer needs a region.");
    REQUIRE(region->size > 0, CL_INVALID_BUFFER_SIZE, "the region is empty.");
    TRY(check_span(parent, region->origin, region->size));
    REQUIRE(region->origin % BUFFER_ALIGNMENT == 0, CL_MISALIGNED_SUB_BUFFER_OFFSET,
            "the origin %zu is no multiple of %d.", region->origin, BUFFER_ALIGNMENT);
    return create_child(parent, flags, region->origin, region->size, result);
}

cl_mem clCreateSubBuffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type, const void *region,
                         cl_int *status_place)
{
    cl_mem buffer = NULL;
    cl_int status = create_sub_buffer(parent, flags, type, region, &buffer);
    return deliver(buffer, status, status_place);
}

cl_int clGetMemObjectInfo(cl_mem buffer, cl_mem_info name, size_t room, void *value, size_t *bytes)
{
    REQUIRE_BUFFER_OR_IMAGE(buffer);
    struct question question = {room, value, bytes};
    switch (name) {
    case CL_MEM_TYPE:
        return ANSWER(question, cl_mem_object_type, buffer->type);
    case CL_MEM_FLAGS:
        return ANSWER(question, cl_mem_flags, buffer->flags);
    case CL_MEM_SIZE:
        return ANSWER(question, size_t, buffer->bytes);
    case CL_MEM_HOST_PTR:
        return ANSWER(question, void *, buffer->flags &CL_MEM_USE_HOST_PTR ? view_of(buffer) : NULL);
    case CL_MEM_MAP_COUNT:
        return ANSWER(question, cl_uint, count_mappings(buffer));
    case CL_MEM_REFERENCE_COUNT:
        return ANSWER(question, cl_uint, count_references(buffer));
    case CL_MEM_CONTEXT:
        return ANSWER(question, cl_context, buffer->context);
    case CL_MEM_ASSOCIATED_MEMOBJECT:
        return ANSWER(question, cl_mem, buffer->parent);
    case CL_MEM_OFFSET:
        return ANSWER(question, size_t, buffer->type == CL_MEM_OBJECT_BUFFER ? origin_of(buffer) : 0);
    case CL_MEM_USES_SVM_POINTER:
        return ANSWER(question, cl_bool,
                      buffer->flags & CL_MEM_USE_HOST_PTR &&
                          find_shared_block(view_of(buffer), &(struct shared_block){0}));
    case CL_MEM_PROPERTIES:
        return answer(question, buffer->properties.list, buffer->properties.bytes);
    default:
        return refuse_question(name);
    }
}

cl_int clSetMemObjectDestructorCallback(cl_mem buffer, void (*function)(cl_mem, void *), void *data)
{
    REQUIRE_BUFFER_OR_IMAGE(buffer);
    return add_destructor_callback(buffer, (void (*)(void))function, data);
}

cl_int check_access(cl_command_queue queue, cl_mem buffer, unsigned host_access)
{
    REQUIRE_BUFFER_OR_IMAGE(buffer);
    REQUIRE(buffer->context == queue->context, CL_INVALID_CONTEXT,
            "the buffer is of another context than the queue.");
    REQUIRE(!(host_access & HOST_READS && buffer->flags & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS)),
            CL_INVALID_OPERATION, "the buffer's flags forbid the host to read it.");
    REQUIRE(!(host_access & HOST_WRITES && buffer->flags & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS)),
            CL_INVALID_OPERATION, "the buffer's flags forbid the host to write it.");
    return CL_SUCCESS;
}

cl_int check_buffer(cl_command_queue queue, cl_mem buffer, unsigned host_access)
{
    REQUIRE_BUFFER(buffer);
    return check_access(queue, buffer, host_access);
}

cl_int check_span(cl_mem buffer, size_t offset, size_t bytes)
{
    REQUIRE(fits_within(offset, bytes, buffer->bytes), CL_INVALID_VALUE,
            "%zu bytes at offset %zu lie outside a buffer of %zu.", bytes, offset, buffer->bytes);
    return CL_SUCCESS;
}
