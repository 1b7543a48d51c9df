/* cl_intel_unified_shared_memory, on which SYCL's pointers rest. */
#include "opencl/platform.h"
#include "opencl/shared_blocks.h"
#include "opencl/svm.h"

static cl_int allocate_with(struct shared_block *block, const cl_mem_properties_intel *list,
                            cl_uint alignment)
{
    const cl_mem_alloc_flags_intel known = CL_MEM_ALLOC_WRITE_COMBINED_INTEL |
                                           CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL |
                                           CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL;
    REQUIRE_CONTEXT(block->context);
    if (block->device || block->type == CL_MEM_TYPE_DEVICE_INTEL)
        TRY(check_devices_of(block->context, 1, &block->device));
    for (const cl_mem_properties_intel *pair = list; pair && *pair; pair += 2) {
        REQUIRE(*pair == CL_MEM_ALLOC_FLAGS_INTEL && pair == list && !(pair[1] & ~known), CL_INVALID_PROPERTY,
                "an allocation takes only CL_MEM_ALLOC_FLAGS_INTEL, once and with known flags.");
        block->flags = pair[1];
    }
    return allocate_shared_block(block, alignment);
}

static void *allocate(cl_unified_shared_memory_type_intel type, cl_context context, cl_device_id device,
                      const cl_mem_properties_intel *list, size_t bytes, cl_uint alignment,
                      cl_int *status_place)
{
    struct shared_block block = {.bytes = bytes, .context = context, .device = device, .type = type};
    cl_int status = allocate_with(&block, list, alignment);
    return deliver(block.start, status, status_place);
}

void *clHostMemAllocINTEL(cl_context context, const cl_mem_properties_intel *list, size_t bytes,
                          cl_uint alignment, cl_int *status_place)
{
    return allocate(CL_MEM_TYPE_HOST_INTEL, context, NULL, list, bytes, alignment, status_place);
}

void *clDeviceMemAllocINTEL(cl_context context, cl_device_id device, const cl_mem_properties_intel *list,
                            size_t bytes, cl_uint alignment, cl_int *status_place)
{
    return allocate(CL_MEM_TYPE_DEVICE_INTEL, context, device, list, bytes, alignment, status_place);
}

void *clSharedMemAllocINTEL(cl_context context, cl_device_id device, const cl_mem_properties_intel *list,
                            size_t bytes, cl_uint alignment, cl_int *status_place)
{
    return allocate(CL_MEM_TYPE_SHARED_INTEL, context, device, list, bytes, alignment, status_place);
}

/* Any kernel may reach the memory through a pointer that it loads. A queue that is held stays on the list. */
static void finish_queues(cl_context context)
{
    for (cl_command_queue held = NULL;;) {
        pthread_mutex_lock(&driver_lock);
        cl_command_queue next = held ? held->next : context->queues;
        while (next && !try_retain(next))
            next = next->next;
        pthread_mutex_unlock(&driver_lock);
        release(held);
        if (!next)
            return;
        heddle_queue_finish(&next->commands);
        held = next;
    }
}

cl_int clMemBlockingFreeINTEL(cl_context context, void *start)
{
    REQUIRE_CONTEXT(context);
    if (start)
        finish_queues(context);
    return free_shared_block(context, start);
}

cl_int clGetMemAllocInfoINTEL(cl_context context, const void *address, cl_mem_info_intel name, size_t room,
                              void *value, size_t *bytes)
{
    REQUIRE_CONTEXT(context);
    struct shared_block block;
    if (!find_shared_block(address, &block) || block.context != context ||
        block.type == CL_MEM_TYPE_UNKNOWN_INTEL)
        block = (struct shared_block){.type = CL_MEM_TYPE_UNKNOWN_INTEL};
    struct question question = {room, value, bytes};
    switch (name) {
    case CL_MEM_ALLOC_TYPE_INTEL:
        return ANSWER(question, cl_unified_shared_memory_type_intel, block.type);
    case CL_MEM_ALLOC_BASE_PTR_INTEL:
        return ANSWER(question, void *, block.start);
    case CL_MEM_ALLOC_SIZE_INTEL:
        return ANSWER(question, size_t, block.bytes);
    case CL_MEM_ALLOC_DEVICE_INTEL:
        return ANSWER(question, cl_device_id, block.device);
    case CL_MEM_ALLOC_FLAGS_INTEL:
        return ANSWER(question, cl_mem_alloc_flags_intel, block.flags);
    default:
        return refuse_question(name);
    }
}

cl_int clEnqueueMemFillINTEL(cl_command_queue queue, void *start, const void *pattern, size_t pattern_bytes,
                             size_t bytes, cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    return fill_shared(
        (struct submission){queue, CL_COMMAND_MEMFILL_INTEL, wait_count, wait_list, event, false}, start,
        pattern, pattern_bytes, bytes);
}

cl_int clEnqueueMemsetINTEL(cl_command_queue queue, void *start, cl_int value, size_t bytes,
                            cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    return clEnqueueMemFillINTEL(queue, start, &(cl_uchar){(cl_uchar)value}, 1, bytes, wait_count, wait_list,
                                 event);
}

cl_int clEnqueueMemcpyINTEL(cl_command_queue queue, cl_bool blocks, void *to, const void *from, size_t bytes,
                            cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    return copy_shared(
        (struct submission){queue, CL_COMMAND_MEMCPY_INTEL, wait_count, wait_list, event, blocks}, to, from,
        bytes);
}

cl_int clEnqueueMigrateMemINTEL(cl_command_queue queue, const void *start, size_t bytes,
                                cl_mem_migration_flags flags, cl_uint wait_count, const cl_event *wait_list,
                                cl_event *event)
{
    (void)flags;
    return mention_shared(
        (struct submission){queue, CL_COMMAND_MIGRATEMEM_INTEL, wait_count, wait_list, event, false}, start,
        bytes);
}

cl_int clEnqueueMemAdviseINTEL(cl_command_queue queue, const void *start, size_t bytes,
                               cl_mem_advice_intel advice, cl_uint wait_count, const cl_event *wait_list,
                               cl_event *event)
{
    (void)advice;
    return mention_shared(
        (struct submission){queue, CL_COMMAND_MEMADVISE_INTEL, wait_count, wait_list, event, false}, start,
        bytes);
}

#define NAMED(function) {#function, (void *)(function)}

const struct named_function unified_memory_functions[] = {
    NAMED(clHostMemAllocINTEL),
    NAMED(clDeviceMemAllocINTEL),
    NAMED(clSharedMemAllocINTEL),
    NAMED(clMemBlockingFreeINTEL),
    NAMED(clGetMemAllocInfoINTEL),
    NAMED(clEnqueueMemFillINTEL),
    NAMED(clEnqueueMemsetINTEL),
    NAMED(clEnqueueMemcpyINTEL),
    NAMED(clEnqueueMigrateMemINTEL),
    NAMED(clEnqueueMemAdviseINTEL),
    {"clMemFreeINTEL", (void *)free_shared_block},
    {"clSetKernelArgMemPointerINTEL", (void *)clSetKernelArgSVMPointer},
    {0},
};
