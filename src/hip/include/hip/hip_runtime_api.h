/* HIP's runtime: CUDA's under other names, and what it has beyond that. */
#ifndef HIP_INCLUDE_HIP_HIP_RUNTIME_API_H
#define HIP_INCLUDE_HIP_HIP_RUNTIME_API_H

#include <stdint.h>
#include <string.h>

#include "../heddle-hip/cuda.h"
#include "../heddle-hip/cuda_runtime.h"

#define HIP_SYMBOL(symbol) symbol

#define hipHostMallocDefault hipHostAllocDefault
#define hipHostMallocPortable hipHostAllocPortable
#define hipHostMallocMapped hipHostAllocMapped
#define hipHostMallocWriteCombined hipHostAllocWriteCombined
/* These choose among kinds of memory that a CPU does not tell apart. */
#define hipHostMallocNumaUser 0x20000000
#define hipHostMallocCoherent 0x40000000
#define hipHostMallocNonCoherent 0x80000000
#define hipDeviceMallocDefault 0
#define hipDeviceMallocFinegrained 1
#define hipDeviceMallocUncached 3
#define hipEventDisableSystemFence 0
#define hipEventReleaseToDevice 0
#define hipEventReleaseToSystem 0
#define hipMemcpyDeviceToDeviceNoCU hipMemcpyDeviceToDevice
#define hipMemoryTypeUnified hipMemoryTypeManaged

#define hipDeviceAttributeDeviceOverlap hipDeviceAttributeGpuOverlap
#define hipDeviceAttributeMemoryBusWidth hipDeviceAttributeGlobalMemoryBusWidth
#define hipDeviceAttributeSharedMemPerBlockOptin hipDeviceAttributeMaxSharedMemoryPerBlockOptin
#define hipDeviceAttributeSharedMemPerMultiprocessor hipDeviceAttributeMaxSharedMemoryPerMultiprocessor
#define hipDeviceAttributeMaxBlocksPerMultiProcessor hipDeviceAttributeMaxBlocksPerMultiprocessor
#define hipDeviceAttributeClockInstructionRate hipDeviceAttributeClockRate
#define hipDeviceAttributeWallClockRate hipDeviceAttributeClockRate

typedef int hipDevice_t;
typedef void *hipDeviceptr_t;
typedef struct __heddle_features hipDeviceArch_t;

#ifndef __cplusplus
/* CUDA has no typedef for these. */
typedef enum hipMemcpyKind hipMemcpyKind;
typedef enum hipLimit_t hipLimit_t;
typedef enum hipFuncCache_t hipFuncCache_t;
typedef enum hipMemoryType hipMemoryType;
typedef enum hipMemoryAdvise hipMemoryAdvise;
typedef enum hipStreamCaptureMode hipStreamCaptureMode;
typedef enum hipStreamCaptureStatus hipStreamCaptureStatus;
typedef struct hipPointerAttribute_t hipPointerAttribute_t;
typedef struct hipFuncAttributes hipFuncAttributes;
typedef struct hipMemcpy3DParms hipMemcpy3DParms;
typedef struct hipKernelNodeParams hipKernelNodeParams;
typedef struct hipMemsetParams hipMemsetParams;
typedef struct hipHostNodeParams hipHostNodeParams;
#endif

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif
hipError_t hipInit(unsigned flags);
hipError_t hipDeviceGet(hipDevice_t *device, int number);
hipError_t hipDeviceGetName(char *name, int room, hipDevice_t device);
hipError_t hipDeviceTotalMem(size_t *bytes, hipDevice_t device);
hipError_t hipDeviceComputeCapability(int *major, int *minor, hipDevice_t device);
hipError_t hipHostMalloc(void **pointer, size_t bytes, unsigned flags __HEDDLE_OR(0));
hipError_t hipHostFree(void *pointer);
hipError_t hipExtMallocWithFlags(void **pointer, size_t bytes, unsigned flags);
#ifdef __cplusplus
}
#endif
#pragma GCC visibility pop

/* These are here since which default stream they mean differs by source file. */
static __HEDDLE_INLINE hipError_t hipMemcpyWithStream(void *__to, const void *__from, size_t __bytes,
                                                      enum hipMemcpyKind __kind, hipStream_t __stream)
{
    const hipError_t __error = hipMemcpyAsync(__to, __from, __bytes, __kind, __stream);
    return __error ? __error : hipStreamSynchronize(__stream);
}

#define __HEDDLE_COPY(way, kind)                                                                            \
    static __HEDDLE_INLINE hipError_t hipMemcpy##way(void *__to, const void *__from, size_t __bytes)        \
    {                                                                                                       \
        return hipMemcpy(__to, __from, __bytes, kind);                                                      \
    }                                                                                                       \
    static __HEDDLE_INLINE hipError_t hipMemcpy##way##Async(void *__to, const void *__from, size_t __bytes, \
                                                            hipStream_t __stream)                           \
    {                                                                                                       \
        return hipMemcpyAsync(__to, __from, __bytes, kind, __stream);                                       \
    }
/* A wider value is set one byte of it at a time, as a column. */
#define __HEDDLE_FILL(bits, type)                                                                       \
    static __HEDDLE_INLINE hipError_t hipMemsetD##bits##Async(void *__to, type __value, size_t __count, \
                                                              hipStream_t __stream __HEDDLE_OR(0))      \
    {                                                                                                   \
        hipError_t __error = hipMemsetAsync(__to, __value, __count * sizeof __value, __stream);         \
        for (size_t __i = 1; !__error && __i < sizeof __value; __i++)                                   \
            if ((__value >> 8 * __i ^ __value) & 0xff)                                                  \
                __error = hipMemset2DAsync((char *)__to + __i, sizeof __value, __value >> 8 * __i, 1,   \
                                           __count, __stream);                                          \
        return __error;                                                                                 \
    }                                                                                                   \
    static __HEDDLE_INLINE hipError_t hipMemsetD##bits(void *__to, type __value, size_t __count)        \
    {                                                                                                   \
        const hipError_t __error = hipMemsetD##bits##Async(__to, __value, __count, 0);                  \
        return __error ? __error : hipStreamSynchronize(0);                                             \
    }

/* clang-format off */
__HEDDLE_COPY(HtoD, hipMemcpyHostToDevice)
__HEDDLE_COPY(DtoH, hipMemcpyDeviceToHost)
__HEDDLE_COPY(DtoD, hipMemcpyDeviceToDevice)
__HEDDLE_FILL(8, unsigned char)
__HEDDLE_FILL(16, unsigned short)
__HEDDLE_FILL(32, int)

#ifdef __cplusplus
extern "C++" {
#include "heddle/vector_operators.h"
__HEDDLE_TYPED(hipHostMalloc, (_Type **__p, size_t __bytes, unsigned __flags = 0), __HEDDLE_UNTYPED(__p), __bytes, __flags)
}
#endif
/* clang-format on */

#endif
