#include "cudart/kernel_runs.h"

#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <utlist.h>

#include "abi/child_launch.h"
#include "cudart/allocations.h"

/* The slots are followed by the address of each argument, and then by the values that are passed by address.
 */
struct launch {
    struct work work;
    const void *stub;
    struct image *image;
    struct device *device;
    struct heddle_kernel *kernel;
    struct heddle_launch shape;
    struct launch *prev, *next; /* among those that kernels have asked for */
    uint64_t slots[];
};

static bool is_within(dim3 size, const uint32_t limit[3])
{
    return size.x - 1 < limit[0] && size.y - 1 < limit[1] && size.z - 1 < limit[2];
}

static cudaError_t check_configuration(const struct configuration *asked, struct function *function,
                                       const struct device *device)
{
    const struct heddle_device_info *limits = device->info;
    const struct cudaFuncAttributes attributes = attributes_of(function, device);
    const dim3 grid = asked->grid, block = asked->block;
    uint64_t threads = (uint64_t)block.x * block.y * block.z;
    REQUIRE(is_within(grid, limits->max_grid), cudaErrorInvalidConfiguration,
            "a grid cannot have %u x %u x %u blocks.", grid.x, grid.y, grid.z);
    REQUIRE(is_within(block, limits->max_block) && threads <= limits->max_block_threads,
            cudaErrorInvalidConfiguration, "a block cannot have %u x %u x %u threads.", block.x, block.y,
            block.z);
    REQUIRE(threads <= (uint64_t)attributes.maxThreadsPerBlock, cudaErrorInvalidValue,
            "the kernel's __launch_bounds__ allow %d threads.", attributes.maxThreadsPerBlock);
    REQUIRE(asked->shared_bytes <= (size_t)attributes.maxDynamicSharedSizeBytes, cudaErrorInvalidValue,
            "the kernel may have %d bytes of dynamic shared memory. cudaFuncSetAttribute raises that.",
            attributes.maxDynamicSharedSizeBytes);
    REQUIRE(!asked->is_cooperative ||
                (uint64_t)grid.x * grid.y * grid.z <=
                    (uint64_t)limits->workers *
                        resident_blocks(&attributes, device, threads, asked->shared_bytes),
            cudaErrorCooperativeLaunchTooLarge, "the grid has more blocks than the occupancy query allows.");
    return cudaSuccess;
}

static size_t room_for(const struct heddle_manifest_parameter *parameter)
{
    return parameter->is_by_address ? roundup(MAX(parameter->bytes, 1), HEDDLE_VALUE_ALIGNMENT) : 0;
}

static void **arguments_of(const struct launch *launch)
{
    return (void **)(launch->slots + heddle_kernel_describe(launch->kernel)->parameter_count);
}

/* It has room for its arguments. */
static struct launch *new_launch(const struct configuration *asked, struct heddle_kernel *kernel,
                                 struct device *device)
{
    const struct heddle_kernel_info *info = heddle_kernel_describe(kernel);
    size_t count = info->parameter_count, value_bytes = 0;
    for (size_t i = 0; i < count; i++)
        value_bytes += room_for(&info->parameters[i]);
    struct launch *launch = malloc(sizeof *launch + 2 * count * sizeof(uint64_t) +
                                   (value_bytes ? HEDDLE_VALUE_ALIGNMENT + value_bytes : 0));
    if (!launch)
        return NULL;
    *launch = (struct launch){.device = device, .kernel = kernel};
    launch->shape = (struct heddle_launch){
        .grid = {asked->grid.x, asked->grid.y, asked->grid.z},
        .block = {asked->block.x, asked->block.y, asked->block.z},
        .dynamic_shared_bytes = asked->shared_bytes,
        .arguments = launch->slots,
        .is_cooperative = asked->is_cooperative,
        .contains_crashes = true,
        .shares_host_memory = has_registered_memory(),
        .reaches_peers = atomic_load_explicit(&device->peers, memory_order_relaxed) ||
                         atomic_load_explicit(&device->uses_foreign_pools, memory_order_relaxed),
    };
    void **arguments = arguments_of(launch);
    uintptr_t value = roundup((uintptr_t)(arguments + count), HEDDLE_VALUE_ALIGNMENT);
    for (size_t i = 0; i < count; i++) {
        launch->slots[i] = info->parameters[i].is_by_address ? value : 0;
        arguments[i] = info->parameters[i].is_by_address ? (void *)value : &launch->slots[i];
        value += room_for(&info->parameters[i]);
    }
    return launch;
}

/* What a running kernel has asked for. The lists are under the lock. */
struct family {
    struct heddle_launcher launcher;
    const struct launch *eldest;
    struct launch *children, *tails;
};

static cudaError_t adopt(struct family *family, const struct heddle_child_launch *child)
{
    struct device *device = family->eldest->device;
    struct function function = {.kernel = kernel_named(family->eldest->image, device, child->kernel)};
    struct heddle_kernel *kernel = function.kernel;
    REQUIRE(kernel, cudaErrorInvalidDeviceFunction, "a kernel launches what is not a kernel.");
    const struct heddle_kernel_info *info = heddle_kernel_describe(kernel);
    function.chosen_dynamic_bytes = (int)(device->info->max_shared_bytes - info->shared_bytes) + 1;
    const struct configuration asked = {{child->grid[0], child->grid[1], child->grid[2]},
                                        {child->block[0], child->block[1], child->block[2]},
                                        .shared_bytes = child->shared_bytes};
    TRY(check_configuration(&asked, &function, device));
    struct launch *launch = new_launch(&asked, kernel, device);
    REQUIRE_MEMORY(launch);
    const char *alignments = child->kernel + strlen(child->kernel) + 1;
    for (size_t i = 0, offset = 0; i < info->parameter_count; offset += info->parameters[i++].bytes) {
        offset = roundup(offset, (size_t)1 << alignments[i]);
        memcpy(arguments_of(launch)[i], child->arguments + offset, info->parameters[i].bytes);
    }
    struct launch **list = child->is_tail ? &family->tails : &family->children;
    UNDER_LOCK(DL_APPEND(*list, launch));
    return cudaSuccess;
}

/* A refusal is the GPU thread's last error, and not that of the thread that it happens to run on. */
static uint32_t take_child(struct heddle_launcher *launcher, const struct heddle_child_launch *child)
{
    cudaError_t own = calling_thread.last_error, refusal = adopt((struct family *)launcher, child);
    calling_thread.last_error = own;
    return refusal;
}

static void run_kernel(const struct launch *launch, struct family *family, struct device *device)
{
    static const cudaError_t codes[] = {[HEDDLE_FAULT_OTHER] = cudaErrorLaunchFailure,
                                        [HEDDLE_FAULT_ASSERTION] = cudaErrorAssert,
                                        [HEDDLE_FAULT_ADDRESS] = cudaErrorIllegalAddress,
                                        [HEDDLE_FAULT_STACK] = cudaErrorHardwareStackError};
    struct heddle_error error;
    struct heddle_launch shape = launch->shape;
    shape.launcher = &family->launcher;
    bool has_run = heddle_kernel_launch(launch->kernel, &shape, &error);
    if (heddle_kernel_describe(launch->kernel)->flags & HEDDLE_KERNEL_PRINTS)
        fflush(stdout);
    if (has_run)
        return;
    /* The program may never look at the code. */
    fprintf(stderr, "heddle: %s\n", error.message);
    atomic_compare_exchange_strong_explicit(&device->failure, &(cudaError_t){cudaSuccess}, codes[error.fault],
                                            memory_order_release, memory_order_relaxed);
}

/* A kernel is over when all its descendants are, so those come before its siblings. */
static void run_launch(struct work *work, struct device *device)
{
    struct launch *eldest = (struct launch *)work, *pending = NULL;
    for (struct launch *launch = eldest; launch;) {
        struct family family = {{take_child}, .eldest = eldest};
        if (!failure_of(device))
            run_kernel(launch, &family, device);
        if (launch != eldest)
            free(launch);
        DL_CONCAT(family.tails, pending);
        DL_CONCAT(family.children, family.tails);
        launch = pending = family.children;
        if (launch)
            DL_DELETE(pending, launch);
    }
}

static void drop_launch(struct work *work)
{
    release_image(((struct launch *)work)->image);
}

void describe_launch(const struct work *work, struct cudaKernelNodeParams *parameters)
{
    const struct launch *launch = (const struct launch *)work;
    const uint32_t *grid = launch->shape.grid, *block = launch->shape.block;
    *parameters = (struct cudaKernelNodeParams){(void *)launch->stub,
                                                {grid[0], grid[1], grid[2]},
                                                {block[0], block[1], block[2]},
                                                (unsigned)launch->shape.dynamic_shared_bytes,
                                                .kernelParams = arguments_of(launch)};
}

cudaError_t prepare_launch(const struct configuration *asked, const void *stub, struct function *function,
                           struct image *image, struct device *device, void **arguments, struct work **work)
{
    struct heddle_kernel *kernel = atomic_load_explicit(&function->kernel, memory_order_acquire);
    const struct heddle_kernel_info *info = heddle_kernel_describe(kernel);
    TRY(check_configuration(asked, function, device));
    REQUIRE(arguments || info->parameter_count == 0, cudaErrorInvalidValue, "the list of arguments is null.");
    struct launch *launch = new_launch(asked, kernel, device);
    REQUIRE_MEMORY(launch);
    launch->work =
        (struct work){run_launch, drop_launch, cudaGraphNodeTypeKernel, .start = HEDDLE_START_SOON};
    launch->stub = stub;
    launch->image = image;
    for (size_t i = 0; i < info->parameter_count; i++)
        memcpy(arguments_of(launch)[i], arguments[i], info->parameters[i].bytes);
    /* What nvcc would have refused at build time, or a fault of Heddle's, is nothing that a program checks
     * for. */
    struct heddle_error error;
    if (!heddle_kernel_prepare(kernel, &launch->shape, &error))
        heddle_die("%s", error.message);
    *work = &launch->work;
    return cudaSuccess;
}
