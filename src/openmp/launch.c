/* The entry point of `target`. With `nowait` or `depend`, clang calls it from a task. */
#include <inttypes.h>

#include "openmp/allocation.h"
#include "openmp/clauses.h"
#include "openmp/deferred.h"
#include "openmp/environment.h"
#include "openmp/geometry.h"
#include "openmp/images.h"
#include "openmp/report.h"
#include "openmp/snapshots.h"

enum { RAN_ON_DEVICE = 0, RUN_ON_HOST = -1 };

enum { INLINE_ARGUMENTS = 64 };

static void collect_arguments(uint64_t *arguments, const struct heddle_kernel_info *kernel,
                              const struct directive *directive)
{
    uint32_t count = 0;
    /* The hidden one is LLVM's launch environment, which our device library does without. */
    arguments[count++] = 0;
    for_each_item (item, directive) {
        if (!(item->type & MAP_PARAMETER))
            continue;
        if (count < kernel->parameter_count)
            arguments[count] = (uintptr_t)item->device_base;
        count++;
    }
    if (count != kernel->parameter_count)
        heddle_die("kernel at %s uses %" PRIu32 " variables on the host and %" PRIu32 " on the device. Make "
                   "the region name the same variables in both compilations.",
                   kernel->location, count - 1, kernel->parameter_count - 1);
}

static void run(struct heddle_kernel *kernel, struct heddle_launch *launch, const struct directive *directive)
{
    const struct heddle_kernel_info *info = heddle_kernel_describe(kernel);
    uint64_t inline_arguments[INLINE_ARGUMENTS];
    uint64_t *arguments = info->parameter_count <= INLINE_ARGUMENTS
                              ? inline_arguments
                              : allocate_zeroed(info->parameter_count, sizeof *arguments);
    collect_arguments(arguments, info, directive);
    launch->arguments = arguments;
    struct heddle_error error;
    if (!heddle_kernel_launch(kernel, launch, &error))
        heddle_die("%s", error.message);
    launch->arguments = NULL;
    if (arguments != inline_arguments)
        free(arguments);
}

/* Only a program or a user that asked for the host gets here. */
static int run_on_host(const struct source_location *location, const void *key)
{
    if (images_kernel_is_bare(key, location))
        heddle_die("%s launches an ompx_bare kernel on the host, which cannot run its grid. Choose a device, "
                   "and do not set OMP_TARGET_OFFLOAD=disabled.",
                   describe_directive(location).text);
    return RUN_ON_HOST;
}

static void check_unified_memory(const struct heddle_device_info *device,
                                 const struct source_location *location)
{
    if (!device->reaches_host_memory && devices_share_host_memory())
        heddle_die(
            "%s is in a program that requires unified_shared_memory, but the %s cannot reach the host's "
            "ordinary memory. Map the data instead, or unset HEDDLE_DEVICE to run on the CPU.",
            describe_directive(location).text, device->name);
}

HEDDLE_EXPORT int __tgt_target_kernel(const struct source_location *location, int64_t device_number,
                                      int32_t teams, int32_t threads, const void *key,
                                      const struct kernel_arguments *request)
{
    (void)teams, (void)threads; /* the request has both, in three dimensions */
    if (request->version != KERNEL_ARGUMENTS_VERSION)
        heddle_die("%s was compiled by a clang that Heddle does not know. Compile it with heddle cc.",
                   describe_directive(location).text);
    struct device *device = device_of_directive(location, device_number);
    const struct map_clauses clauses = {request->count, request->bases, request->begins, request->sizes,
                                        request->types, request->names, request->mappers};
    if (!device) {
        snapshots_free(&clauses);
        return run_on_host(location, key);
    }

    struct heddle_kernel *kernel = images_find_kernel(device, key, location);
    check_unified_memory(heddle_device_describe(device->runtime), location);
    struct heddle_launch launch;
    geometry_choose(&launch, heddle_kernel_describe(kernel), heddle_device_describe(device->runtime),
                    request);

    launch.shares_host_memory = devices_share_host_memory();
    launch.is_deferred = deferred_overlaps_host();

    struct directive directive;
    directive_open(&directive, location, device, &clauses);
    environment_enter_for_kernel(&directive);
    run(kernel, &launch, &directive);
    environment_exit_after_kernel(&directive);
    directive_close(&directive);
    if (!directive.is_plain)
        snapshots_free(&clauses);
    return RAN_ON_DEVICE;
}
