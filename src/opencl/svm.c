/* Shared virtual memory. Any of the host's addresses will do, so that mapping and migrating only take their
 * turn. */
#include "opencl/svm.h"

#include <stdlib.h>
#include <string.h>

#include "opencl/boxes.h"
#include "opencl/buffer.h"
#include "opencl/platform.h"
#include "opencl/shared_blocks.h"

static cl_int allocate(struct shared_block *block, cl_svm_mem_flags flags, cl_uint alignment)
{
    TRY(check_flags(flags, KERNEL_ACCESS | CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS));
    REQUIRE(flags & CL_MEM_SVM_FINE_GRAIN_BUFFER || !(flags & CL_MEM_SVM_ATOMICS), CL_INVALID_VALUE,
            "atomics need CL_MEM_SVM_FINE_GRAIN_BUFFER.");
    return allocate_shared_block(block, alignment);
}

void *clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t bytes, cl_uint alignment)
{
    struct shared_block block = {.bytes = bytes, .context = context, .type = CL_MEM_TYPE_UNKNOWN_INTEL};
    return allocate(&block, flags, alignment) == CL_SUCCESS ? block.start : NULL;
}

void clSVMFree(cl_context context, void *start)
{
    free_shared_block(context, start);
}

static cl_int check_command(const struct submission *submission)
{
    TRY(check_submission(submission));
    REQUIRE_CPU("shared virtual memory");
    return CL_SUCCESS;
}

static cl_int place(const void *start, size_t bytes, struct box *box)
{
    REQUIRE(start, CL_INVALID_VALUE, "a pointer is null.");
    struct shared_block block;
    *box = (struct box){(char *)start, .is_host = !find_shared_block(start, &block)};
    REQUIRE(box->is_host || fits_within((size_t)(box->start - block.start), bytes, block.bytes),
            CL_INVALID_VALUE, "%zu bytes at %p go past the end of their allocation.", bytes, start);
    return CL_SUCCESS;
}

cl_int copy_shared(struct submission submission, void *to, const void *from, size_t bytes)
{
    TRY(check_command(&submission));
    if (bytes == 0)
        return submit(&submission, NULL);
    struct box target, source;
    TRY(place(to, bytes, &target));
    TRY(place(from, bytes, &source));
    REQUIRE(!boxes_overlap(&target, &source, TRIPLE(bytes, 1, 1)), CL_MEM_COPY_OVERLAP,
            "the source and the destination overlap.");
    return submit_copy(&submission, target, source, TRIPLE(bytes, 1, 1));
}

cl_int fill_shared(struct submission submission, void *start, const void *pattern, size_t pattern_bytes,
                   size_t bytes)
{
    struct box box;
    TRY(check_command(&submission));
    TRY(check_pattern(pattern, pattern_bytes, (uintptr_t)start, bytes));
    if (bytes == 0)
        return submit(&submission, NULL);
    TRY(place(start, bytes, &box));
    return submit_fill(&submission, box, TRIPLE(bytes, 1, 1), pattern, pattern_bytes);
}

cl_int mention_shared(struct submission submission, const void *start, size_t bytes)
{
    TRY(check_command(&submission));
    TRY(place(start, bytes, &(struct box){0}));
    return submit(&submission, NULL);
}

cl_int clEnqueueSVMMemcpy(cl_command_queue queue, cl_bool blocks, void *to, const void *from, size_t bytes,
                          cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    return copy_shared(
        (struct submission){queue, CL_COMMAND_SVM_MEMCPY, wait_count, wait_list, event, blocks}, to, from,
        bytes);
}

cl_int clEnqueueSVMMemFill(cl_command_queue queue, void *start, const void *pattern, size_t pattern_bytes,
                           size_t bytes, cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    return fill_shared(
        (struct submission){queue, CL_COMMAND_SVM_MEMFILL, wait_count, wait_list, event, false}, start,
        pattern, pattern_bytes, bytes);
}

cl_int clEnqueueSVMMap(cl_command_queue queue, cl_bool blocks, cl_map_flags flags, void *start, size_t bytes,
                       cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    struct submission submission = {queue, CL_COMMAND_SVM_MAP, wait_count, wait_list, event, blocks};
    TRY(check_command(&submission));
    REQUIRE(bytes > 0 &&
                (flags == CL_MAP_WRITE_INVALIDATE_REGION || !(flags & ~(CL_MAP_READ | CL_MAP_WRITE))),
            CL_INVALID_VALUE, "the region is empty, or 0x%lx are no flags of a mapping.", flags);
    return mention_shared(submission, start, bytes);
}

cl_int clEnqueueSVMUnmap(cl_command_queue queue, void *start, cl_uint wait_count, const cl_event *wait_list,
                         cl_event *event)
{
    return mention_shared(
        (struct submission){queue, CL_COMMAND_SVM_UNMAP, wait_count, wait_list, event, false}, start, 0);
}

cl_int clEnqueueSVMMigrateMem(cl_command_queue queue, cl_uint count, const void **starts, const size_t *sizes,
                              cl_mem_migration_flags flags, cl_uint wait_count, const cl_event *wait_list,
                              cl_event *event)
{
    struct submission submission = {queue, CL_COMMAND_SVM_MIGRATE_MEM, wait_count, wait_list, event, false};
    TRY(check_command(&submission));
    REQUIRE(count > 0 && starts &&
                !(flags & ~(CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED)),
            CL_INVALID_VALUE, "there is nothing to migrate, or 0x%lx are no flags of a migration.", flags);
    for (cl_uint i = 0; i < count; i++)
        TRY(place(starts[i], sizes ? sizes[i] : 0, &(struct box){0}));
    return submit(&submission, NULL);
}

typedef void free_function(cl_command_queue queue, cl_uint count, void *starts[], void *data);

struct release {
    struct work work;
    cl_command_queue queue;
    free_function *function; /* or null */
    void *data;
    cl_uint count;
    void *starts[];
};

static bool run_release(struct work *work, struct heddle_error *error)
{
    (void)error;
    struct release *order = (struct release *)work;
    if (order->function)
        order->function(order->queue, order->count, order->starts, order->data);
    for (cl_uint i = 0; !order->function && i < order->count; i++)
        free_shared_block(order->queue->context, order->starts[i]);
    return true;
}

cl_int clEnqueueSVMFree(cl_command_queue queue, cl_uint count, void *starts[], free_function *function,
                        void *data, cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    struct submission submission = {queue, CL_COMMAND_SVM_FREE, wait_count, wait_list, event, false};
    TRY(check_command(&submission));
    REQUIRE(!count == !starts, CL_INVALID_VALUE, "the list of pointers and its length disagree.");
    struct release *order = malloc(sizeof *order + count * sizeof *starts);
    REQUIRE_MEMORY(order);
    *order = (struct release){{.run = run_release}, queue, function, data, count};
    for (cl_uint i = 0; i < count; i++)
        order->starts[i] = starts[i];
    return submit(&submission, &order->work);
}
