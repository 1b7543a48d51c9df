#include "runtime/kernel.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "runtime/profile.h"

/* Code for a known block shape or image format is faster, but a program that sweeps through those must not
 * compile for ever.
 */
enum { MAX_SHAPED_VARIANTS = 8 };

struct variant {
    struct specialization specialization;
    struct device_code *code;
    struct variant *older;
};

const struct heddle_kernel_info *heddle_kernel_describe(const struct heddle_kernel *kernel)
{
    return &kernel->info;
}

/* Ragged edges differ with each size of a problem, and are little of its work, so they share one variant. */
static struct specialization specialization_for(const struct heddle_launch *launch)
{
    const struct heddle_range *range = launch->range;
    struct specialization wanted = {{launch->block[0], launch->block[1], launch->block[2]},
                                    .range = range ? HEDDLE_RANGE_SMALL : HEDDLE_RANGE_NONE};
    for (int i = 0; range && i < 3; i++) {
        if (range->enqueued_size[i] != launch->block[i])
            return (struct specialization){.range = HEDDLE_RANGE_ANY};
        if (range->offset[i] || range->first_group[i] || range->global_size[i] > INT32_MAX)
            wanted.range = HEDDLE_RANGE_ANY;
    }
    return wanted;
}

static void add_tags(const struct heddle_kernel_info *kernel, const struct heddle_launch *launch,
                     struct specialization *wanted)
{
    for (uint32_t i = 0; i < kernel->parameter_count && wanted->tag_count < HEDDLE_MAX_KNOWN_TAGS; i++) {
        if (kernel->parameters[i].space < HEDDLE_PARAMETER_SAMPLER)
            continue;
        wanted->tags[wanted->tag_count].parameter = (uint16_t)i;
        wanted->tags[wanted->tag_count++].value = launch->arguments[i] >> HEDDLE_TAG_SHIFT;
    }
}

static bool is_special(const struct specialization *specialization)
{
    return specialization->block[0] || specialization->tag_count;
}

/* Code for any shape does for a known one only once there are too many of those. */
static const struct variant *find_variant(const struct variant *newest, struct specialization *wanted)
{
    int shapes = 0;
    for (const struct variant *variant = newest; variant; variant = variant->older) {
        if (memcmp(&variant->specialization, wanted, sizeof *wanted) == 0)
            return variant;
        shapes += is_special(&variant->specialization);
    }
    if (shapes < MAX_SHAPED_VARIANTS || !is_special(wanted))
        return NULL;
    *wanted = (struct specialization){.range = wanted->range};
    return find_variant(newest, wanted);
}

static struct variant *load_variant(const struct heddle_kernel *kernel, const struct specialization *wanted,
                                    struct heddle_error *error)
{
    struct variant *variant = malloc(sizeof *variant);
    if (!variant) {
        heddle_out_of_memory(error);
        return NULL;
    }
    struct heddle_device *device = kernel->home->device;
    *variant = (struct variant){.specialization = *wanted};
    uint64_t began = is_profiling ? nanoseconds_now() : 0;
    int cancellation; /* a cancelled thread would leave files half written, and seem to wait for ever */
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    variant->code = device->operations->load_code(device, &kernel->home->code, &kernel->info, wanted, error);
    pthread_setcancelstate(cancellation, NULL);
    if (is_profiling)
        profile_compilation(kernel, began);
    if (variant->code)
        return variant;
    free(variant);
    return NULL;
}

static void unload_variant(const struct heddle_kernel *kernel, struct variant *variant)
{
    struct heddle_device *device = kernel->home->device;
    device->operations->unload_code(device, variant->code);
    free(variant);
}

/* Takes no lock: loading needs the dynamic loader's, which a constructor that launches already holds. */
static const struct variant *variant_for(struct heddle_kernel *kernel, struct specialization wanted,
                                         struct heddle_error *error)
{
    struct variant *newest = atomic_load_explicit(&kernel->variants, memory_order_acquire);
    const struct variant *found = find_variant(newest, &wanted);
    if (found)
        return found;

    struct variant *fresh = load_variant(kernel, &wanted, error);
    if (!fresh)
        return NULL;
    while (!found) {
        fresh->older = newest;
        if (atomic_compare_exchange_strong_explicit(&kernel->variants, &newest, fresh, memory_order_acq_rel,
                                                    memory_order_acquire))
            return fresh;
        found = find_variant(newest, &wanted);
    }
    unload_variant(kernel, fresh);
    return found;
}

void kernel_unload_variants(struct heddle_kernel *kernel)
{
    struct variant *variant = atomic_exchange_explicit(&kernel->variants, NULL, memory_order_acquire);
    while (variant) {
        struct variant *older = variant->older;
        unload_variant(kernel, variant);
        variant = older;
    }
}

/* Here and below, an error goes on from "kernel at LOCATION ". */
static bool check_dimensions(const uint32_t asked[3], const uint32_t limit[3], const char *unit,
                             const char *clause, struct heddle_error *error)
{
    for (int i = 0; i < 3; i++) {
        if (asked[i] == 0)
            return heddle_fail(error, "asks for 0 %s in %c; the least is 1. Raise %s.", unit, "xyz"[i],
                               clause);
        if (asked[i] > limit[i])
            return heddle_fail(error, "asks for %" PRIu32 " %s in %c; the limit is %" PRIu32 ". Lower %s.",
                               asked[i], unit, "xyz"[i], limit[i], clause);
    }
    return true;
}

static bool check_shape(const struct heddle_device_info *limits, const struct heddle_launch *launch,
                        struct heddle_error *error)
{
    uint64_t threads;
    bool overflows =
        __builtin_mul_overflow((uint64_t)launch->block[0] * launch->block[1], launch->block[2], &threads);
    if (!overflows && threads > limits->max_block_threads)
        return heddle_fail(
            error, "asks for %" PRIu64 " threads per block; the limit is %" PRIu32 ". Lower thread_limit.",
            threads, limits->max_block_threads);
    return check_dimensions(launch->block, limits->max_block, "threads per block", "thread_limit", error) &&
           check_dimensions(launch->grid, limits->max_grid, "blocks", "num_teams", error);
}

static bool check_shared_memory(const struct heddle_device_info *limits, uint64_t static_bytes,
                                uint64_t dynamic_bytes, struct heddle_error *error)
{
    uint64_t bytes = __builtin_elementwise_add_sat(static_bytes, dynamic_bytes);
    if (bytes <= limits->max_shared_bytes)
        return true;
    const char *remedy = "Make its shared arrays smaller, or lower ompx_dyn_cgroup_mem";
    if (dynamic_bytes == 0)
        remedy = "Make its shared arrays smaller";
    else if (static_bytes == 0)
        remedy = "Lower ompx_dyn_cgroup_mem";
    return heddle_fail_as(error, HEDDLE_ERROR_LAUNCH_LIMITS,
                          "asks for %" PRIu64 " bytes of shared memory per block; the limit is %" PRIu64
                          ". %s.",
                          bytes, limits->max_shared_bytes, remedy);
}

static const struct device_code *code_for(struct heddle_kernel *kernel, const struct heddle_launch *launch,
                                          struct heddle_error *error)
{
    const struct heddle_device_info *limits = &kernel->home->device->info;
    if (!check_shape(limits, launch, error) ||
        !check_shared_memory(limits, 0, launch->dynamic_shared_bytes, error)) {
        error->code = HEDDLE_ERROR_LAUNCH_LIMITS;
        return NULL;
    }
    struct specialization wanted = specialization_for(launch);
    if (!limits->specializes_blocks)
        wanted = (struct specialization){.range = wanted.range};
    if (kernel->info.flags & HEDDLE_KERNEL_HAS_TAGS && launch->arguments)
        add_tags(&kernel->info, launch, &wanted);
    const struct variant *variant = variant_for(kernel, wanted, error);
    if (!variant) {
        heddle_fail_as(error, HEDDLE_ERROR_COMPILATION, "cannot be compiled: %s", error->message);
        return NULL;
    }
    const struct device_operations *operations = kernel->home->device->operations;
    if (operations->refine_code)
        operations->refine_code(variant->code);
    bool fits =
        check_shared_memory(limits, variant->code->static_shared_bytes, launch->dynamic_shared_bytes, error);
    return fits ? variant->code : NULL;
}

static bool blame(const struct heddle_kernel *kernel, struct heddle_error *error)
{
    return heddle_fail_as(error, error->code, "kernel at %s %s", kernel->info.location, error->message);
}

bool heddle_kernel_prepare(struct heddle_kernel *kernel, const struct heddle_launch *launch,
                           struct heddle_error *error)
{
    return code_for(kernel, launch, error) || blame(kernel, error);
}

bool heddle_kernel_launch(struct heddle_kernel *kernel, const struct heddle_launch *launch,
                          struct heddle_error *error)
{
    struct heddle_device *device = kernel->home->device;
    const struct device_code *code = code_for(kernel, launch, error);
    uint64_t began = is_profiling ? nanoseconds_now() : 0;
    if (!code)
        return blame(kernel, error);
    error->fault = HEDDLE_FAULT_OTHER;
    if (!device->operations->launch(device, code, kernel->home->globals, launch, error)) {
        enum heddle_fault fault = error->fault;
        error->code = HEDDLE_ERROR_KERNEL;
        blame(kernel, error);
        error->fault = fault;
        return false;
    }
    if (is_profiling)
        profile_launch(kernel, code->engine ? code->engine : device->info.isa, launch, began);
    return true;
}
