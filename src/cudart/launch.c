/* The calls that launch kernels. */
#include <sys/param.h>

#include "cudart/kernel_runs.h"
#include "cudart/streams.h"

static cudaError_t launch_kernel(const void *stub, struct configuration asked, void **arguments)
{
    struct CUstream_st *stream;
    struct function *function;
    struct image *image;
    struct work *work;
    TRY(enter_stream(asked.stream, &stream));
    REQUIRE(stream->device->number == calling_thread.device, cudaErrorInvalidResourceHandle,
            "the stream is of device %d, which is not the current one.", stream->device->number);
    TRY(find_function(stub, stream->device, &function, &image));
    cudaError_t refusal = prepare_launch(&asked, stub, function, image, stream->device, arguments, &work);
    if (refusal) {
        release_image(image);
        return refusal;
    }
    return submit(stream, work, NULL, NULL);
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
