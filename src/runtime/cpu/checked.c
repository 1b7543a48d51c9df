#include "runtime/cpu/checked.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/log.h"
#include "base/settings.h"
#include "check/screen/screen.h"
#include "runtime/cpu/checked_arguments.h"
#include "runtime/cpu/launch.h"
#include "runtime/cpu/workspace.h"

/* A kernel that keeps being traced is screened less and less often. */
enum { MOST_SKIPPED_LAUNCHES = 256 };

struct checked_code {
    const struct heddle_kernel_info *kernel;
    const struct heddle_device_info *device;
    const struct kernel_object *first;
    /* If the first is for screening. The rest is under the checker's lock. */
    struct image_order order;
    struct kernel_object *_Atomic traced; /* null until it is needed */
    _Atomic bool *records;
    unsigned skips, skips_after_suspicion;
};

struct checked_code *checked_open(const struct heddle_device_info *device,
                                  const struct heddle_kernel_info *kernel, const struct kernel_object *object,
                                  struct image_order order)
{
    struct checked_code *code = calloc(1, sizeof *code);
    _Atomic bool *records = calloc(object->checks->screened_sites + 1, sizeof *records);
    if (!code || !records) {
        free(code);
        free((void *)records);
        return NULL;
    }
    /* The trace gains little from knowing the block. */
    memset(order.specialization.block, 0, sizeof order.specialization.block);
    *code = (struct checked_code){kernel, device, object, order, .records = records};
    return code;
}

static void free_object(struct kernel_object *object)
{
    if (object)
        object_close(object);
    free(object);
}

void checked_close(struct checked_code *code)
{
    free_object(code->traced);
    free((void *)code->records);
    free(code);
}

static const struct kernel_object *code_for_trace(struct checked_code *code, struct heddle_error *error)
{
    if (code->first->descriptor.engine == HEDDLE_ENGINE_REFERENCE)
        return code->first;
    if (code->traced)
        return code->traced;
    struct heddle_device_info target = *code->device;
    target.engine = heddle_engine_choice_name(HEDDLE_CHOOSE_REFERENCE);
    struct image image = {0};
    struct kernel_object *object = malloc(sizeof *object), *other = NULL;
    bool is_open =
        object ? image_compile(&target, &code->order, &image, error) && object_open(&image, object, error)
               : heddle_out_of_memory(error);
    cache_entry_free(&image.file);
    if (!is_open) {
        free(object);
        heddle_fail_as(error, HEDDLE_ERROR_COMPILATION, "cannot be compiled: %s", error->message);
    } else if (!atomic_compare_exchange_strong(&code->traced, &other, object)) {
        free_object(object);
    }
    return code->traced;
}

/* Of the launch that holds the checker's lock. */
static const struct heddle_block *running;

static bool is_engine_memory(const void *address)
{
    const struct workspace *workspace = workspace_find();
    return (uintptr_t)address - (uintptr_t)running->launch_scratch < HEDDLE_LAUNCH_SCRATCH_BYTES ||
           (workspace && (stacks_hold(&workspace->fiber_stacks, address) ||
                          stacks_hold(&workspace->block_stacks, address)));
}

struct run {
    struct checked_code *code;
    const struct kernel_object *object;
    const struct heddle_launch *launch;
    struct heddle_block model;
    const struct heddle_shared_variable *dynamic;
    size_t dynamic_count;
};

static void begin_launch(const struct run *run)
{
    const struct heddle_launch *launch = run->launch;
    const struct heddle_kernel_info *kernel = run->code->kernel;
    const struct heddle_kernel_descriptor *descriptor = &run->object->descriptor;
    const struct heddle_shared_variable *last =
        run->dynamic_count ? &run->dynamic[run->dynamic_count - 1] : NULL;
    const uint32_t *size = launch->block, *grid = launch->grid;
    check_begin_launch(&(struct check_launch){
        .location = kernel->location,
        .kernel = run->object->checks,
        .device = run->model.device_number,
        .grid = {grid[0], grid[1], grid[2]},
        .block = {size[0], size[1], size[2]},
        .threads = (size[0] + descriptor->extra_threads) * size[1] * size[2],
        .needs_all_at_barriers = kernel->language == HEDDLE_LANGUAGE_OPENCL,
        .has_teams = kernel->mode != HEDDLE_KERNEL_BARE,
        .shares_host_memory = launch->shares_host_memory,
        .reaches_peers = launch->reaches_peers,
        .language = kernel->language,
        .warp_size = (uint32_t)descriptor->warp_size,
        .stack_bytes = descriptor->stack_bytes + HEDDLE_THREAD_STACK_BYTES,
        .overlaps_host = launch->is_deferred,
        .shared_bytes = last ? last->offset + last->bytes : descriptor->shared_bytes,
        .dynamic_shared = run->dynamic,
        .dynamic_shared_count = run->dynamic_count,
        .is_engine_memory = is_engine_memory,
    });
}

static bool trace(const struct run *run, struct heddle_error *error)
{
    begin_launch(run);
    check_begin_trace();
    bool succeeded = cpu_launch_traced(&run->object->descriptor, run->code->kernel->location, &run->model,
                                       &running, error);
    check_end_launch();
    return succeeded;
}

/* Returns whether the launch is clean, and so done. */
static bool screen(const struct run *run, struct heddle_error *error)
{
    (void)error;
    struct heddle_error doubt;
    struct checked_code *code = run->code;
    enum screen_verdict verdict = SCREEN_AGAIN;
    begin_launch(run);
    while (verdict == SCREEN_AGAIN) {
        screen_begin(code->records);
        heddle_fail(&doubt, "failed: it may race with another command.");
        verdict = screen_end(!cpu_launch_screened(&run->object->descriptor, &run->model, &running, &doubt));
    }
    if (verdict == SCREEN_CLEAN) {
        code->skips_after_suspicion = 0;
        check_end_launch();
        return true;
    }
    heddle_log("kernel at %s is traced, as its screening %s", code->kernel->location, doubt.message);
    code->skips = code->skips_after_suspicion;
    code->skips_after_suspicion = MIN(2 * code->skips + 1, MOST_SKIPPED_LAUNCHES);
    check_abandon_launch();
    return false;
}

/* Under the checker's lock. */
static bool run_with_arguments(struct run run, bool (*how)(const struct run *, struct heddle_error *),
                               struct heddle_error *error)
{
    uint64_t static_bytes = run.object->descriptor.shared_bytes;
    if (run.code->kernel->language != HEDDLE_LANGUAGE_OPENCL) {
        run.dynamic = &(struct heddle_shared_variable){"dynamic shared memory", static_bytes,
                                                       run.launch->dynamic_shared_bytes};
        run.dynamic_count = 1;
        return how(&run, error);
    }
    struct checked_arguments arguments;
    bool is_open = checked_arguments_open(&arguments, run.code->kernel, run.launch, run.model.device_number,
                                          static_bytes);
    run.model.arguments = arguments.slots;
    run.dynamic = arguments.shared;
    run.dynamic_count = arguments.shared_count;
    bool succeeded = is_open ? how(&run, error) : heddle_out_of_memory(error);
    checked_arguments_close(&arguments, run.code->kernel);
    return succeeded;
}

/* What a kernel does to the host's memory could not be undone. */
static bool may_screen(struct checked_code *code, const struct heddle_launch *launch)
{
    if (code->first->descriptor.engine != HEDDLE_ENGINE_SIMD || launch->shares_host_memory ||
        launch->is_cooperative)
        return false;
    bool is_due = code->skips == 0;
    code->skips -= !is_due;
    return is_due;
}

bool checked_launch(struct checked_code *code, const struct heddle_launch *launch,
                    const struct heddle_block *model, struct heddle_error *error)
{
    struct run run = {code, code->first, launch, .model = *model};
    check_lock();
    bool succeeded = may_screen(code, launch) && run_with_arguments(run, screen, error);
    check_unlock();
    run.object = succeeded ? NULL : code_for_trace(code, error);
    if (!run.object)
        return succeeded;
    check_lock();
    succeeded = run_with_arguments(run, trace, error);
    check_unlock();
    return succeeded;
}
