#include "runtime/cpu/checked.h"

#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "runtime/cpu/checked_arguments.h"
#include "runtime/cpu/launch.h"
#include "runtime/cpu/memory.h"
#include "runtime/cpu/workspace.h"

/* Only pages that are touched take memory. */
enum { OVERCOMMITMENT = 4 };

static bool obtain(struct heap *heap, const struct memory_request *request, struct extent *extent,
                   struct heddle_error *error)
{
    (void)heap;
    enum memory_use use = request->kind == HEDDLE_MEMORY_DEVICE ? USED_BY_DEVICE : USED_BY_HOST_TOO;
    uint64_t most = cpu_memory_total() * (use == USED_BY_DEVICE ? OVERCOMMITMENT : 1);
    check_lock();
    if (request->is_zeroed || request->bytes <= most)
        extent->start = check_allocate(request->device->number, request->bytes,
                                       request->is_zeroed ? USED_FOR_VARIABLES : use);
    check_unlock();
    extent->range.begin = (uintptr_t)extent->start;
    extent->range.end = extent->range.begin + MAX(request->bytes, 1);
    return extent->start || heddle_fail_as(error, HEDDLE_ERROR_DEVICE_MEMORY,
                                           "the checker has no room for so much. Use less data at a time.");
}

/* The checker reports it if that is no allocation. */
static void release(void *memory)
{
    check_lock();
    check_release(memory);
    check_unlock();
}

static void give_back(struct heap *heap, const struct extent *extent)
{
    (void)heap;
    release(extent->start);
}

static bool copy(struct heddle_device *device, void *destination, const void *source, size_t bytes,
                 struct heddle_error *error)
{
    (void)device, (void)error;
    check_lock();
    check_transfer(destination, source, bytes);
    check_unlock();
    return true;
}

static void fill(void *destination, unsigned char value, size_t bytes)
{
    unsigned char part[BUFSIZ];
    memset(part, value, sizeof part);
    for (size_t done = 0; done < bytes; done += sizeof part)
        copy(NULL, (char *)destination + done, part, MIN(sizeof part, bytes - done), NULL);
}

static void describe(struct heddle_device *device, const struct heddle_memory_note *note)
{
    (void)device;
    check_lock();
    check_describe(note);
    check_unlock();
}

struct heap *use_checked_memory(struct device_operations *operations)
{
    static const struct memory_source source = {obtain, give_back, .forbids_reuse = true};
    static struct heap heap = {.source = &source};
    operations->release_stray = release;
    operations->copy = copy;
    operations->fill = fill;
    operations->describe = describe;
    return &heap;
}

/* Of the launch that holds the checker's lock. */
static const struct heddle_block *running;

static bool is_engine_memory(const void *address)
{
    const struct workspace *workspace = workspace_find();
    return (uintptr_t)address - (uintptr_t)running->launch_scratch < HEDDLE_LAUNCH_SCRATCH_BYTES ||
           (workspace && stacks_hold(&workspace->fiber_stacks, address));
}

static bool run(const struct checked_code *code, const struct heddle_launch *launch,
                const struct heddle_block *model, const struct heddle_shared_variable *dynamic,
                size_t dynamic_count, struct heddle_error *error)
{
    const uint32_t *size = launch->block, *grid = launch->grid;
    check_begin_launch(&(struct check_launch){
        .location = code->kernel->location,
        .kernel = code->checks,
        .device = model->device_number,
        .grid = {grid[0], grid[1], grid[2]},
        .block = {size[0], size[1], size[2]},
        .threads = (size[0] + code->descriptor->extra_threads) * size[1] * size[2],
        .needs_all_at_barriers = code->kernel->language == HEDDLE_LANGUAGE_OPENCL,
        .has_teams = code->kernel->mode != HEDDLE_KERNEL_BARE,
        .shares_host_memory = launch->shares_host_memory,
        .reaches_peers = launch->reaches_peers,
        .language = code->kernel->language,
        .warp_size = (uint32_t)code->descriptor->warp_size,
        .overlaps_host = launch->is_deferred,
        .shared_bytes = dynamic_count ? dynamic[dynamic_count - 1].offset + dynamic[dynamic_count - 1].bytes
                                      : code->descriptor->shared_bytes,
        .dynamic_shared = dynamic,
        .dynamic_shared_count = dynamic_count,
        .is_engine_memory = is_engine_memory,
    });
    bool succeeded = cpu_launch_checked(code->descriptor, code->kernel->location, model, &running, error);
    check_end_launch();
    return succeeded;
}

static bool run_opencl(const struct checked_code *code, const struct heddle_launch *launch,
                       struct heddle_block model, struct heddle_error *error)
{
    struct checked_arguments arguments;
    bool is_open = checked_arguments_open(&arguments, code->kernel, launch, model.device_number,
                                          code->descriptor->shared_bytes);
    model.arguments = arguments.slots;
    bool succeeded = is_open ? run(code, launch, &model, arguments.shared, arguments.shared_count, error)
                             : heddle_out_of_memory(error);
    checked_arguments_close(&arguments);
    return succeeded;
}

bool checked_launch(const struct checked_code *code, const struct heddle_launch *launch,
                    const struct heddle_block *model, struct heddle_error *error)
{
    const struct heddle_shared_variable dynamic = {"dynamic shared memory", code->descriptor->shared_bytes,
                                                   launch->dynamic_shared_bytes};
    check_lock();
    bool succeeded = code->kernel->language == HEDDLE_LANGUAGE_OPENCL
                         ? run_opencl(code, launch, *model, error)
                         : run(code, launch, model, &dynamic, 1, error);
    check_unlock();
    return succeeded;
}
