/* Each thread's choice among the devices, and what a program may ask of one or set for it. */
#include "cudart/allocations.h"
#include "cudart/capture.h"
#include "cudart/commands.h"
#include "cudart/images.h"

cudaError_t cudaPeekAtLastError(void)
{
    cudaError_t failure = failure_of(&devices[calling_thread.device]);
    return failure ? failure : calling_thread.last_error;
}

cudaError_t cudaGetLastError(void)
{
    cudaError_t last = cudaPeekAtLastError();
    calling_thread.last_error = cudaSuccess;
    return last;
}

cudaError_t cudaGetDeviceCount(int *count)
{
    struct device *first;
    REQUIRE_POINTER(count);
    TRY(find_device(0, &first));
    *count = heddle_device_count();
    return cudaSuccess;
}

cudaError_t cudaGetDevice(int *number)
{
    REQUIRE_POINTER(number);
    *number = calling_thread.device;
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int number)
{
    struct device *device;
    TRY(find_device(number, &device));
    calling_thread.device = number;
    return cudaSuccess;
}

/* All devices are alike. */
cudaError_t cudaChooseDevice(int *number, const cudaDeviceProp *wanted)
{
    REQUIRE_POINTER(wanted);
    return cudaGetDevice(number);
}

cudaError_t cudaInitDevice(int number, unsigned device_flags, unsigned flags)
{
    struct device *device;
    TRY(find_device(number, &device));
    REQUIRE_FLAGS(flags, cudaInitDeviceFlagsAreValid);
    REQUIRE_FLAGS(device_flags, cudaDeviceMask);
    if (flags)
        UNDER_LOCK(device->preferences.flags = device_flags | cudaDeviceMapHost);
    return cudaSuccess;
}

cudaError_t cudaSetDeviceFlags(unsigned flags)
{
    return cudaInitDevice(calling_thread.device, flags, cudaInitDeviceFlagsAreValid);
}

cudaError_t cudaGetDeviceFlags(unsigned *flags)
{
    struct device *device;
    TRY(enter_device(&device));
    REQUIRE_POINTER(flags);
    UNDER_LOCK(*flags = device->preferences.flags);
    return cudaSuccess;
}

cudaError_t cudaDeviceGetLimit(size_t *value, enum cudaLimit limit)
{
    struct device *device;
    TRY(enter_device(&device));
    REQUIRE_POINTER(value);
    REQUIRE((unsigned)limit < LIMIT_COUNT, cudaErrorUnsupportedLimit, "there is no limit %d.", limit);
    UNDER_LOCK(*value = device->preferences.limits[limit]);
    return cudaSuccess;
}

cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value)
{
    struct device *device;
    TRY(enter_device(&device));
    REQUIRE((unsigned)limit < LIMIT_COUNT, cudaErrorUnsupportedLimit, "there is no limit %d.", limit);
    UNDER_LOCK(device->preferences.limits[limit] = value);
    return cudaSuccess;
}

cudaError_t cudaDeviceGetCacheConfig(enum cudaFuncCache *choice)
{
    struct device *device;
    TRY(enter_device(&device));
    REQUIRE_POINTER(choice);
    UNDER_LOCK(*choice = device->preferences.cache);
    return cudaSuccess;
}

cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache choice)
{
    struct device *device;
    TRY(enter_device(&device));
    REQUIRE((unsigned)choice <= cudaFuncCachePreferEqual, cudaErrorInvalidValue, "there is no choice %d.",
            choice);
    UNDER_LOCK(device->preferences.cache = choice);
    return cudaSuccess;
}

cudaError_t cudaDeviceGetSharedMemConfig(enum cudaSharedMemConfig *choice)
{
    REQUIRE_POINTER(choice);
    *choice = cudaSharedMemBankSizeFourByte;
    return cudaSuccess;
}

cudaError_t cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig choice)
{
    REQUIRE((unsigned)choice <= cudaSharedMemBankSizeEightByte, cudaErrorInvalidValue,
            "there is no choice %d.", choice);
    return cudaSuccess;
}

cudaError_t cudaCtxResetPersistingL2Cache(void)
{
    return cudaSuccess;
}

/* `heddle profile` covers the whole run. */
cudaError_t cudaProfilerStart(void)
{
    return cudaSuccess;
}

cudaError_t cudaProfilerStop(void)
{
    return cudaSuccess;
}

cudaError_t cudaDeviceCanAccessPeer(int *can, int number, int peer)
{
    struct device *device;
    TRY(find_device(number, &device));
    TRY(find_device(peer, &device));
    REQUIRE_POINTER(can);
    *can = number != peer;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetP2PAttribute(int *value, enum cudaDeviceP2PAttr attribute, int number, int peer)
{
    TRY(cudaDeviceCanAccessPeer(value, number, peer));
    REQUIRE(*value, cudaErrorInvalidDevice, "a device is not its own peer.");
    REQUIRE(attribute >= cudaDevP2PAttrPerformanceRank && attribute <= cudaDevP2PAttrCudaArrayAccessSupported,
            cudaErrorInvalidValue, "there is no attribute %d.", attribute);
    *value = attribute != cudaDevP2PAttrPerformanceRank;
    return cudaSuccess;
}

static cudaError_t enter_with_peer(int peer, struct device **device)
{
    TRY(find_device(peer, device));
    REQUIRE(peer != calling_thread.device, cudaErrorInvalidDevice, "a device is not its own peer.");
    return enter_device(device);
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags)
{
    struct device *device;
    TRY(enter_with_peer(peer, &device));
    REQUIRE_FLAGS(flags, 0);
    uint32_t before = atomic_fetch_or_explicit(&device->peers, 1U << peer, memory_order_relaxed);
    REQUIRE(!(before >> peer & 1), cudaErrorPeerAccessAlreadyEnabled, "device %d is a peer already.", peer);
    return cudaSuccess;
}

cudaError_t cudaDeviceDisablePeerAccess(int peer)
{
    struct device *device;
    TRY(enter_with_peer(peer, &device));
    uint32_t before = atomic_fetch_and_explicit(&device->peers, ~(1U << peer), memory_order_relaxed);
    REQUIRE(before >> peer & 1, cudaErrorPeerAccessNotEnabled, "device %d is no peer.", peer);
    return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize(void)
{
    struct device *device;
    TRY(find_device(calling_thread.device, &device));
    TRY(require_no_strict_capture());
    TRY(finish_device(device));
    return require_healthy(device);
}

cudaError_t cudaDeviceReset(void)
{
    struct device *device;
    TRY(find_device(calling_thread.device, &device));
    TRY(finish_device(device));
    free_all_allocations(device);
    unload_all_images(device);
    UNDER_LOCK(device->preferences = first_preferences);
    atomic_store_explicit(&device->peers, 0, memory_order_relaxed);
    if (atomic_exchange_explicit(&device->failure, cudaSuccess, memory_order_acq_rel))
        calling_thread.last_error = cudaSuccess;
    return cudaSuccess;
}

cudaError_t cudaThreadSynchronize(void)
{
    return cudaDeviceSynchronize();
}

cudaError_t cudaThreadExit(void)
{
    return cudaDeviceReset();
}
