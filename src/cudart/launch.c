/* Launches a kernel with its arguments as they are at the call. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "cudart/allocations.h"
#include "cudart/functions.h"
#include "cudart/streams.h"

/* The values that are passed by address follow the slots. */
struct launch {
    struct work work;
    struct image *image;
    struct heddle_kernel *kernel;
    struct heddle_launch shape;
    uint64_t slots[];
};

struct configuration {
    dim3 grid, block;
    size_t shared_bytes;
    cudaStream_t stream;
    bool is_cooperative;
};

static void run_launch(struct work *work, struct device *device)
{
    static const cudaError_t codes[] = {[HEDDLE_FAULT_OTHER] = cudaErrorLaunchFailure,
                                        [HEDDLE_FAULT_ASSERTION] = cudaErrorAssert,
                                        [HEDDLE_FAULT_ADDRESS] = cudaErrorIllegalAddress,
                                        [HEDDLE_FAULT_STACK] = cudaErrorHardwareStackError};
    struct launch *launch = (struct launch *)work;
    struct heddle_error error;
    bool has_run = heddle_kernel_launch(launch->kernel, &launch->shape, &error);
    if (heddle_kernel_describe(launch->kernel)->flags & HEDDLE_KERNEL_PRINTS)
        fflush(stdout);
    if (has_run)
        return;
    /* The program may never look at the code. */
    fprintf(stderr, "heddle: %s\n", error.message);
    atomic_compare_exchange_strong_explicit(&device->failure, &(cudaError_t){cudaSuccess}, codes[error.fault],
                                            memory_order_release, memory_order_relaxed);
}

static void drop_launch(struct work *work)
{
    release_image(((struct launch *)work)->image);
}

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

static struct launch *capture(struct heddle_kernel *kernel, void **arguments)
{
    const struct heddle_kernel_info *info = heddle_kernel_describe(kernel);
    size_t count = info->parameter_count, value_bytes = 0;
    for (size_t i = 0; i < count; i++)
        value_bytes += room_for(&info->parameters[i]);
    struct launch *launch = malloc(sizeof *launch + count * sizeof(uint64_t) +
                                   (value_bytes ? HEDDLE_VALUE_ALIGNMENT + value_bytes : 0));
    if (!launch)
        return NULL;
    uintptr_t value = roundup((uintptr_t)(launch->slots + count), HEDDLE_VALUE_ALIGNMENT);
    for (size_t i = 0; i < count; i++) {
        const struct heddle_manifest_parameter *parameter = &info->parameters[i];
        launch->slots[i] = parameter->is_by_address ? value : 0;
        memcpy(parameter->is_by_address ? (void *)value : &launch->slots[i], arguments[i], parameter->bytes);
        value += room_for(parameter);
    }
    return launch;
}

static cudaError_t prepare(const struct configuration *asked, struct function *function,
                           struct device *device, void **arguments, struct launch **prepared)
{
    struct heddle_kernel *kernel = atomic_load_explicit(&function->kernel, memory_order_acquire);
    TRY(check_configuration(asked, function, device));
    REQUIRE(arguments || heddle_kernel_describe(kernel)->parameter_count == 0, cudaErrorInvalidValue,
            "the list of arguments is null.");
    struct launch *launch = capture(kernel, arguments);
    REQUIRE_MEMORY(launch);
    launch->work = (struct work){run_launch, drop_launch, .start = HEDDLE_START_SOON};
    launch->kernel = kernel;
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
    /* What nvcc would have refused at build time, or a fault of Heddle's, is nothing that a program checks
     * for. */
    struct heddle_error error;
    if (!heddle_kernel_prepare(kernel, &launch->shape, &error))
        heddle_die("%s", error.message);
    *prepared = launch;
    return cudaSuccess;
}

static cudaError_t launch_kernel(const void *stub, struct configuration asked, void **arguments)
{
    struct CUstream_st *stream;
    struct function *function;
    struct image *image;
    struct launch *launch;
    TRY(enter_stream(asked.stream, &stream));
    REQUIRE(stream->device->number == calling_thread.device, cudaErrorInvalidResourceHandle,
            "the stream is of device %d, which is not the current one.", stream->device->number);
    TRY(find_function(stub, stream->device, &function, &image));
    cudaError_t refusal = prepare(&asked, function, stream->device, arguments, &launch);
    if (refusal) {
        release_image(image);
        return refusal;
    }
    launch->image = image;
    return submit(stream, &launch->work, NULL, NULL);
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments, size_t shared_bytes,
                             cudaStream_t stream)
{
    return launch_kernel(kernel, (struct configuration){grid, block, shared_bytes, stream, false}, arguments);
}

cudaError_t cudaLaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                        size_t shared_bytes, cudaStream_t stream)
{
    return launch_kernel(kernel, (struct configuration){grid, block, shared_bytes, stream, true}, arguments);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *configuration, const void *kernel, void **arguments)
{
    REQUIRE_POINTER(configuration);
    struct configuration asked = {configuration->gridDim, configuration->blockDim,
                                  configuration->dynamicSmemBytes, configuration->stream, false};
    for (unsigned i = 0; i < configuration->numAttrs; i++) {
        const cudaLaunchAttribute *attribute = &configuration->attrs[i];
        const uint3 cluster = attribute->val.clusterDim;
        REQUIRE(attribute->id != cudaLaunchAttributeClusterDimension ||
                    (cluster.x | cluster.y | cluster.z) == 1,
                cudaErrorInvalidClusterSize, "the device has no clusters.");
        asked.is_cooperative |= attribute->id == cudaLaunchAttributeCooperative && attribute->val.cooperative;
    }
    return launch_kernel(kernel, asked, arguments);
}

/* The arguments of a launch are evaluated between these two calls, and may launch kernels themselves. A
 * launch whose argument throws leaves its entry behind, so the oldest ones give way. */
enum { DEEPEST_LAUNCH = 16 };

static _Thread_local struct {
    struct configuration entries[DEEPEST_LAUNCH];
    size_t pushed, usable;
} pending;

cudaError_t __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream)
{
    if (!stream && calling_thread.has_own_default_stream)
        stream = cudaStreamPerThread;
    pending.entries[pending.pushed++ % DEEPEST_LAUNCH] =
        (struct configuration){grid, block, shared_bytes, stream, false};
    pending.usable = MIN(pending.usable + 1, DEEPEST_LAUNCH);
    return cudaSuccess;
}

HEDDLE_EXPORT cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes,
                                                     cudaStream_t *stream)
{
    bool is_there = pending.usable > 0;
    struct configuration asked =
        is_there ? pending.entries[--pending.pushed % DEEPEST_LAUNCH] : (struct configuration){0};
    pending.usable -= is_there;
    *grid = asked.grid;
    *block = asked.block;
    *shared_bytes = asked.shared_bytes;
    *stream = asked.stream;
    REQUIRE(is_there, cudaErrorMissingConfiguration, "a kernel was called without <<<...>>>.");
    return cudaSuccess;
}
