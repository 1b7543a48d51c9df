/* A multiprocessor is one of the threads that run blocks. */
#include "cudart/properties.h"

#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "abi/kernel.h"
#include "cudart/arrays.h"
#include "cudart/device.h"

enum { KILOHERTZ_OF_CLOCK = 1000000 /* clock64 counts nanoseconds */ };

static cudaDeviceProp properties_of(const struct device *device)
{
    const struct heddle_device_info *info = device->info;
    cudaDeviceProp properties = {
        .uuid = {"Heddle"},
        .major = CAPABILITY / 10,
        .minor = CAPABILITY % 10,
        .multiProcessorCount = (int)info->workers,
        .clockRate = KILOHERTZ_OF_CLOCK,
        .memoryClockRate = 1600000,
        .memoryBusWidth = 128,
        .singleToDoublePrecisionPerfRatio = 2,
        .pciBusID = device->number,

        .warpSize = HEDDLE_WARP_SIZE,
        .maxThreadsPerBlock = (int)info->max_block_threads,
        .maxThreadsPerMultiProcessor = THREADS_PER_PROCESSOR,
        .maxBlocksPerMultiProcessor = BLOCKS_PER_PROCESSOR,
        .regsPerBlock = REGISTERS_PER_PROCESSOR,
        .regsPerMultiprocessor = REGISTERS_PER_PROCESSOR,
        .totalGlobalMem = info->memory_bytes,
        .totalConstMem = 64 << 10,
        .memPitch = INT_MAX,
        .sharedMemPerBlock = USUAL_SHARED_BYTES,
        .sharedMemPerBlockOptin = info->max_shared_bytes,
        .sharedMemPerMultiprocessor = info->max_shared_bytes,
        .l2CacheSize = (int)MAX(sysconf(_SC_LEVEL2_CACHE_SIZE), 256 << 10),
        .textureAlignment = HEDDLE_MEMORY_ALIGNMENT,
        .texturePitchAlignment = 32,
        .surfaceAlignment = HEDDLE_MEMORY_ALIGNMENT,
        .maxTexture1D = LONGEST_SIDE,
        .maxTexture1DLinear = LONGEST_LINEAR_TEXTURE,
        .maxTexture1DLayered = {LONGEST_SIDE, MOST_LAYERS},
        .maxTexture2D = {LONGEST_SIDE, LONGEST_SIDE},
        .maxTexture2DLinear = {LONGEST_SIDE, LONGEST_SIDE, INT_MAX},
        .maxTexture2DGather = {LONGEST_SIDE, LONGEST_SIDE},
        .maxTexture2DLayered = {LONGEST_SIDE, LONGEST_SIDE, MOST_LAYERS},
        .maxTexture3D = {LONGEST_SIDE, LONGEST_SIDE, LONGEST_SIDE},
        .maxSurface1D = LONGEST_SIDE,
        .maxSurface1DLayered = {LONGEST_SIDE, MOST_LAYERS},
        .maxSurface2D = {LONGEST_SIDE, LONGEST_SIDE},
        .maxSurface2DLayered = {LONGEST_SIDE, LONGEST_SIDE, MOST_LAYERS},
        .maxSurface3D = {LONGEST_SIDE, LONGEST_SIDE, LONGEST_SIDE},

        .deviceOverlap = true,
        .asyncEngineCount = 2,
        .concurrentKernels = true,
        .streamPrioritiesSupported = true,
        .globalL1CacheSupported = true,
        .localL1CacheSupported = true,
        .computePreemptionSupported = true,
        .cooperativeLaunch = true,
        .canMapHostMemory = true,
        .unifiedAddressing = true,
        .managedMemory = true,
        .concurrentManagedAccess = true,
        .directManagedMemAccessFromHost = true,
        .hostNativeAtomicSupported = true,
        .hostRegisterSupported = true,
        .hostRegisterReadOnlySupported = true,
        .canUseHostPointerForRegisteredMem = true,
        .memoryPoolsSupported = true,
    };
    snprintf(properties.name, sizeof properties.name, "Heddle on %s", info->name);
    properties.uuid.bytes[sizeof properties.uuid - 1] = (char)device->number;
    for (int axis = 0; axis < 3; axis++) {
        properties.maxThreadsDim[axis] = (int)info->max_block[axis];
        properties.maxGridSize[axis] = (int)info->max_grid[axis];
    }
    return properties;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int number)
{
    struct device *device;
    REQUIRE_POINTER(properties);
    TRY(find_device(number, &device));
    *properties = properties_of(device);
    return cudaSuccess;
}

cudaError_t attribute_from(const cudaDeviceProp *properties, cudaDeviceAttr attribute, int *value)
{
    REQUIRE_POINTER(value);
    switch (attribute) {
#define ANSWER(name, unused, property)      \
    case cudaDevAttr##name:                 \
        *value = (int)properties->property; \
        return cudaSuccess;
        __HEDDLE_DEVICE_ATTRIBUTES(ANSWER)
    default:
        return REFUSAL(cudaErrorInvalidValue, "there is no attribute %d.", attribute);
    }
}

cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int number)
{
    cudaDeviceProp properties;
    TRY(cudaGetDeviceProperties(&properties, number));
    return attribute_from(&properties, attribute, value);
}

cudaError_t cudaDeviceGetPCIBusId(char *text, int room, int number)
{
    struct device *device;
    TRY(find_device(number, &device));
    REQUIRE(text && room > 0, cudaErrorInvalidValue, "there is no room for the text.");
    snprintf(text, room, "0000:%02x:00.0", number);
    return cudaSuccess;
}

cudaError_t cudaRuntimeGetVersion(int *version)
{
    REQUIRE_POINTER(version);
    *version = CUDART_VERSION;
    return cudaSuccess;
}

cudaError_t cudaDriverGetVersion(int *version)
{
    return cudaRuntimeGetVersion(version);
}
