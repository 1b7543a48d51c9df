#include "cudart/functions.h"

#include <sys/param.h>

#include "abi/kernel.h"

/* So few that they never limit the blocks. */
enum { REGISTERS_PER_THREAD = REGISTERS_PER_PROCESSOR / THREADS_PER_PROCESSOR };

struct cudaFuncAttributes attributes_of(struct function *function, const struct device *device)
{
    const struct heddle_kernel_info *kernel =
        heddle_kernel_describe(atomic_load_explicit(&function->kernel, memory_order_acquire));
    int chosen = atomic_load_explicit(&function->chosen_dynamic_bytes, memory_order_relaxed);
    uint32_t most_threads = device->info->max_block_threads;
    uint64_t usual_bytes = kernel->language == HEDDLE_LANGUAGE_HIP ? HIP_SHARED_BYTES : USUAL_SHARED_BYTES;
    return (struct cudaFuncAttributes){
        .sharedSizeBytes = kernel->shared_bytes,
        .maxThreadsPerBlock =
            (int)(kernel->max_threads ? MIN(kernel->max_threads, most_threads) : most_threads),
        .numRegs = REGISTERS_PER_THREAD,
        .ptxVersion = CAPABILITY,
        .binaryVersion = CAPABILITY,
        .maxDynamicSharedSizeBytes =
            chosen ? chosen - 1 : (int)(usual_bytes - MIN(kernel->shared_bytes, usual_bytes)),
        .preferredShmemCarveout = atomic_load_explicit(&function->carveout, memory_order_relaxed) - 1,
    };
}

int resident_blocks(const struct cudaFuncAttributes *attributes, const struct device *device,
                    uint64_t threads, size_t dynamic_bytes)
{
    if (threads > (uint64_t)attributes->maxThreadsPerBlock ||
        dynamic_bytes > (size_t)attributes->maxDynamicSharedSizeBytes)
        return 0;
    size_t by_memory = device->info->max_shared_bytes / MAX(attributes->sharedSizeBytes + dynamic_bytes, 1);
    size_t by_threads = THREADS_PER_PROCESSOR / roundup(threads, HEDDLE_WARP_SIZE);
    return (int)MIN(MIN(by_memory, by_threads), BLOCKS_PER_PROCESSOR);
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *kernel)
{
    struct device *device;
    struct function *function;
    struct image *image;
    TRY(enter_device(&device));
    REQUIRE_POINTER(attributes);
    TRY(find_function(kernel, device, &function, &image));
    *attributes = attributes_of(function, device);
    release_image(image);
    return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void *kernel, enum cudaFuncAttribute attribute, int value)
{
    struct cudaFuncAttributes attributes;
    TRY(cudaFuncGetAttributes(&attributes, kernel));
    struct device *device = &devices[calling_thread.device];
    bool is_size = attribute == cudaFuncAttributeMaxDynamicSharedMemorySize;
    REQUIRE(is_size || attribute == cudaFuncAttributePreferredSharedMemoryCarveout, cudaErrorInvalidValue,
            "there is no attribute %d.", attribute);
    REQUIRE(is_size
                ? value >= 0 && fits_within(attributes.sharedSizeBytes, value, device->info->max_shared_bytes)
                : value >= cudaSharedmemCarveoutDefault && value <= cudaSharedmemCarveoutMaxShared,
            cudaErrorInvalidValue, "%d is out of range.", value);
    struct function *function;
    struct image *image;
    TRY(find_function(kernel, device, &function, &image));
    atomic_store_explicit(is_size ? &function->chosen_dynamic_bytes : &function->carveout, value + 1,
                          memory_order_relaxed);
    release_image(image);
    return cudaSuccess;
}

cudaError_t cudaFuncSetCacheConfig(const void *kernel, enum cudaFuncCache choice)
{
    REQUIRE((unsigned)choice <= cudaFuncCachePreferEqual, cudaErrorInvalidValue, "there is no choice %d.",
            choice);
    return cudaFuncGetAttributes(&(struct cudaFuncAttributes){0}, kernel);
}

cudaError_t cudaFuncSetSharedMemConfig(const void *kernel, enum cudaSharedMemConfig choice)
{
    TRY(cudaDeviceSetSharedMemConfig(choice));
    return cudaFuncGetAttributes(&(struct cudaFuncAttributes){0}, kernel);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *kernel,
                                                                   int threads, size_t shared_bytes,
                                                                   unsigned flags)
{
    struct cudaFuncAttributes attributes;
    TRY(cudaFuncGetAttributes(&attributes, kernel));
    REQUIRE_POINTER(blocks);
    REQUIRE_FLAGS(flags, cudaOccupancyDisableCachingOverride);
    REQUIRE(threads > 0, cudaErrorInvalidValue, "a block has at least one thread.");
    *blocks = resident_blocks(&attributes, &devices[calling_thread.device], threads, shared_bytes);
    return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel, int threads,
                                                          size_t shared_bytes)
{
    return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, kernel, threads, shared_bytes,
                                                                  cudaOccupancyDefault);
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *shared_bytes, const void *kernel, int blocks,
                                                      int threads)
{
    int most;
    struct cudaFuncAttributes attributes;
    TRY(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&most, kernel, threads, 0));
    TRY(cudaFuncGetAttributes(&attributes, kernel));
    REQUIRE_POINTER(shared_bytes);
    REQUIRE(blocks > 0 && blocks <= most, cudaErrorInvalidValue,
            "a multiprocessor holds at most %d such blocks.", most);
    size_t each = devices[calling_thread.device].info->max_shared_bytes / blocks;
    *shared_bytes = MIN(each - attributes.sharedSizeBytes, (size_t)attributes.maxDynamicSharedSizeBytes);
    return cudaSuccess;
}
