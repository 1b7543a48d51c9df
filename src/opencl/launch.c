/* Runs a kernel on a range, with its arguments as they were when it was enqueued. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "opencl/buffer.h"
#include "opencl/groups.h"
#include "opencl/kernel.h"
#include "opencl/platform.h"

/* After the slots come the sizes of what they point to, the kernel and its buffers, and then the values
 * that are passed by address. */
struct launch {
    struct work work;
    struct heddle_kernel *code;
    struct heddle_range range;
    uint64_t local_bytes;
    uint32_t most_workers;
    bool reaches_host_memory;
    uint64_t slots[];
};

typedef bool grid_visitor(struct heddle_kernel *kernel, const struct heddle_launch *launch,
                          struct heddle_error *error);

/* Divides this dimension and those below it into grids of like blocks. */
static bool visit_grids(struct heddle_kernel *code, struct heddle_range *range, struct heddle_launch *part,
                        int axis, grid_visitor *visit, struct heddle_error *error)
{
    if (axis < 0)
        return visit(code, part, error);
    uint64_t size = range->enqueued_size[axis], full_groups = range->global_size[axis] / size;
    for (uint64_t first = 0; first < range->group_count[axis]; first += part->grid[axis]) {
        bool is_ragged = first == full_groups;
        range->first_group[axis] = first;
        part->block[axis] = (uint32_t)(is_ragged ? range->global_size[axis] % size : size);
        part->grid[axis] =
            is_ragged ? 1 : (uint32_t)MIN(full_groups - first, device_limits()->max_grid[axis]);
        if (!visit_grids(code, range, part, axis - 1, visit, error))
            return false;
    }
    return true;
}

/* A recorded launch may run in several queues at once. */
static bool visit_launch(const struct launch *launch, grid_visitor *visit, struct heddle_error *error)
{
    struct heddle_range range = launch->range;
    struct heddle_launch part = {.dynamic_shared_bytes = launch->local_bytes,
                                 .arguments = launch->slots,
                                 .range = &range,
                                 .most_workers = launch->most_workers,
                                 .shares_host_memory = launch->reaches_host_memory,
                                 .argument_bytes =
                                     launch->slots + heddle_kernel_describe(launch->code)->parameter_count};
    bool is_empty = launch->range.group_count[0] == 0;
    return is_empty || visit_grids(launch->code, &range, &part, 2, visit, error);
}

static bool run_launch(struct work *work, struct heddle_error *error)
{
    struct launch *launch = (struct launch *)work;
    bool has_run = visit_launch(launch, heddle_kernel_launch, error);
    /* What a kernel has printed is out by the time that it is complete. */
    if (heddle_kernel_describe(launch->code)->flags & HEDDLE_KERNEL_PRINTS)
        fflush(stdout);
    return has_run;
}

static cl_int check_arguments(cl_kernel kernel)
{
    const struct heddle_kernel_info *info = kernel->info;
    for (uint32_t i = 0; i < info->parameter_count; i++) {
        const struct argument *argument = &kernel->arguments[i];
        const char *name = info->text + info->parameters[i].name;
        REQUIRE(argument->is_set, CL_INVALID_KERNEL_ARGS, "the argument %s of %s has not been set.", name,
                info->name);
        REQUIRE(!argument->buffer || is_object(argument->buffer, KIND_MEMORY), CL_INVALID_MEM_OBJECT,
                "the buffer or image that is the argument %s of %s has been released.", name, info->name);
    }
    uint64_t bytes = info->shared_bytes + local_argument_bytes(kernel), limit = local_memory_bytes();
    REQUIRE(bytes <= limit, CL_OUT_OF_RESOURCES, "%s asks for %lu bytes of local memory; the limit is %lu.",
            info->name, bytes, limit);
    return CL_SUCCESS;
}

static struct launch *capture(cl_kernel kernel, const struct heddle_range *range, cl_device_id device)
{
    size_t count = kernel->info->parameter_count;
    struct launch *launch =
        (struct launch *)atomic_exchange_explicit(&kernel->spare_launch, NULL, memory_order_acquire);
    if (!launch)
        launch = malloc(sizeof *launch + (3 * count + 1) * sizeof(uint64_t) + HEDDLE_VALUE_ALIGNMENT +
                        kernel->value_bytes);
    if (!launch)
        return NULL;
    void **objects = (void **)(launch->slots + 2 * count);
    char *values = __builtin_align_up((char *)(objects + count + 1), HEDDLE_VALUE_ALIGNMENT);
    *launch = (struct launch){{run_launch, objects, count + 1, &kernel->spare_launch, .is_kernel = true},
                              kernel->code,
                              *range,
                              0,
                              device->workers,
                              kernel->reaches_host_memory};
    objects[0] = kernel;
    memcpy(values, kernel->values, kernel->value_bytes);
    for (size_t i = 0; i < count; i++) {
        const struct heddle_manifest_parameter *parameter = &kernel->info->parameters[i];
        const struct argument *argument = &kernel->arguments[i];
        objects[i + 1] = argument->buffer;
        launch->slots[i] = argument->value;
        launch->slots[count + i] = argument->buffer ? argument->buffer->bytes : 0;
        launch->reaches_host_memory |= argument->is_foreign;
        if (parameter->is_by_address) {
            launch->slots[i] = (uintptr_t)(values + argument->value_offset);
        } else if (parameter->space == HEDDLE_PARAMETER_SHARED) {
            launch->slots[i] = roundup(launch->local_bytes, HEDDLE_VALUE_ALIGNMENT);
            launch->slots[count + i] = argument->value;
            launch->local_bytes = launch->slots[i] + argument->value;
        }
    }
    return launch;
}

static cl_int enqueue_range(struct submission submission, cl_kernel kernel, cl_uint dimensions,
                            const size_t *offset, const size_t *global, const size_t *local)
{
    TRY(check_submission(&submission));
    REQUIRE_KERNEL(kernel);
    REQUIRE(kernel->program->context == submission.queue->context, CL_INVALID_CONTEXT,
            "the kernel is of another context than the queue.");
    struct heddle_range range;
    TRY(plan_range(kernel->info, dimensions, offset, global, local, &range));
    TRY(check_arguments(kernel));
    struct launch *launch = capture(kernel, &range, submission.queue->device);
    REQUIRE_MEMORY(launch);
    /* Here, so that the command's time is the kernel's alone. */
    struct heddle_error error;
    if (visit_launch(launch, heddle_kernel_prepare, &error))
        return submit(&submission, &launch->work);
    free_work(&launch->work);
    context_report(submission.queue->context, error.message);
    return status_of_outcome(error.code);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *global, const size_t *local,
                              cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    return enqueue_range(
        (struct submission){queue, CL_COMMAND_NDRANGE_KERNEL, wait_count, wait_list, event, false}, kernel,
        dimensions, offset, global, local);
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count, const cl_event *wait_list,
                     cl_event *event)
{
    const size_t one = 1;
    return enqueue_range((struct submission){queue, CL_COMMAND_TASK, wait_count, wait_list, event, false},
                         kernel, 1, NULL, &one, &one);
}
