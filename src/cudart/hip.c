/* The calls in which HIP differs from CUDA. The build gives every other function HIP's name as well. */
#include <stdio.h>
#include <string.h>

#include "abi/kernel.h"
#include "cudart/device.h"
#include "cudart/properties.h"
#include "heddle-hip/other_names.h"

enum { HIP_VERSION = 60400000, HOST_ALLOCATION_HINTS = 0xe0000000 };

/* Under the lock. It is that of the last object to be loaded that was built for a named GPU. */
static struct architecture {
    char name[32];
    int wavefront_size;
} architecture = {"gfx1030", HEDDLE_WARP_SIZE};

HEDDLE_EXPORT void __heddle_hip_set_architecture(const char *name, int wavefront_size)
{
    struct architecture named = {.wavefront_size = wavefront_size};
    snprintf(named.name, sizeof named.name, "%s", name);
    UNDER_LOCK(architecture = named);
}

HEDDLE_EXPORT cudaError_t hipGetDeviceProperties(cudaDeviceProp *properties, int number)
{
    TRY(cudaGetDeviceProperties(properties, number));
    struct architecture own;
    UNDER_LOCK(own = architecture);
    snprintf(properties->gcnArchName, sizeof properties->gcnArchName, "%s", own.name);
    /* The name ends in the major number and two hexadecimal digits. */
    unsigned long digits = strtoul(own.name + strlen("gfx"), NULL, 16), major = digits >> 8;
    properties->major = (int)(major / 16 * 10 + major % 16);
    properties->minor = (int)(digits >> 4 & 0xf);
    properties->warpSize = own.wavefront_size;
    properties->sharedMemPerBlock = HIP_SHARED_BYTES;
    properties->maxSharedMemoryPerMultiProcessor = properties->sharedMemPerMultiprocessor;
    properties->clockInstructionRate = properties->clockRate;
    properties->isLargeBar = true;
    memset(&properties->arch, -1, sizeof properties->arch);
    properties->arch.hasDynamicParallelism = false;
    return cudaSuccess;
}

HEDDLE_EXPORT cudaError_t hipDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int number)
{
    cudaDeviceProp properties;
    TRY(hipGetDeviceProperties(&properties, number));
    return attribute_from(&properties, attribute, value);
}

#define TEXT_OF(name) #name
#define EXPANDED_TEXT_OF(name) TEXT_OF(name)

HEDDLE_EXPORT const char *hipGetErrorName(cudaError_t error)
{
    switch (error) {
#define NAME_OF(name, number, text) \
    case number:                    \
        return EXPANDED_TEXT_OF(hip##name);
        __HEDDLE_ERRORS(NAME_OF)
    }
    return "hipErrorUnknown";
}

HEDDLE_EXPORT cudaError_t hipRuntimeGetVersion(int *version)
{
    REQUIRE_POINTER(version);
    *version = HIP_VERSION;
    return cudaSuccess;
}

HEDDLE_EXPORT cudaError_t hipDriverGetVersion(int *version)
{
    return hipRuntimeGetVersion(version);
}

HEDDLE_EXPORT cudaError_t hipInit(unsigned flags)
{
    REQUIRE_FLAGS(flags, 0);
    return cudaGetDeviceCount(&(int){0});
}

HEDDLE_EXPORT cudaError_t hipDeviceGet(int *device, int number)
{
    REQUIRE_POINTER(device);
    TRY(find_device(number, &(struct device *){0}));
    *device = number;
    return cudaSuccess;
}

HEDDLE_EXPORT cudaError_t hipDeviceGetName(char *name, int room, int device)
{
    cudaDeviceProp properties;
    TRY(cudaGetDeviceProperties(&properties, device));
    REQUIRE(name && room > 0, cudaErrorInvalidValue, "there is no room for the text.");
    snprintf(name, room, "%s", properties.name);
    return cudaSuccess;
}

HEDDLE_EXPORT cudaError_t hipDeviceTotalMem(size_t *bytes, int number)
{
    struct device *device;
    REQUIRE_POINTER(bytes);
    TRY(find_device(number, &device));
    *bytes = device->info->memory_bytes;
    return cudaSuccess;
}

HEDDLE_EXPORT cudaError_t hipDeviceComputeCapability(int *major, int *minor, int device)
{
    TRY(hipDeviceGetAttribute(major, cudaDevAttrComputeCapabilityMajor, device));
    return hipDeviceGetAttribute(minor, cudaDevAttrComputeCapabilityMinor, device);
}

HEDDLE_EXPORT cudaError_t hipHostMalloc(void **pointer, size_t bytes, unsigned flags)
{
    return cudaHostAlloc(pointer, bytes, flags & ~HOST_ALLOCATION_HINTS);
}

HEDDLE_EXPORT cudaError_t hipHostFree(void *pointer)
{
    return cudaFreeHost(pointer);
}

/* Unlike cudaFree, it takes the host's pinned memory too. */
HEDDLE_EXPORT cudaError_t hipFree(void *pointer)
{
    struct cudaPointerAttributes attributes = {0};
    if (pointer)
        TRY(cudaPointerGetAttributes(&attributes, pointer));
    return attributes.type == cudaMemoryTypeHost ? cudaFreeHost(pointer) : cudaFree(pointer);
}

HEDDLE_EXPORT cudaError_t hipExtMallocWithFlags(void **pointer, size_t bytes, unsigned flags)
{
    REQUIRE_FLAGS(flags, 3);
    return cudaMalloc(pointer, bytes);
}
