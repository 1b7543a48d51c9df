/* CUDA's runtime, as C sees it. */
#ifndef __CUDA_RUNTIME_API_H__
#define __CUDA_RUNTIME_API_H__

#include "driver_types.h"
#include "texture_types.h"

#define CUDART_VERSION 12080

#ifdef __cplusplus
#define __HEDDLE_OR(value) = value
extern "C" {
#else
#define __HEDDLE_OR(value)
#endif

/* Kernels may call the functions that have this. */
#if defined(__CUDA__) && !defined(__HEDDLE_HIP)
#define __HEDDLE_ALSO_DEVICE __host__ __device__
#else
#define __HEDDLE_ALSO_DEVICE
#endif

/* A function that may use the default stream has a twin, for which that is the calling thread's own. */
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define __HEDDLE_STREAMED(name, ...) cudaError_t name(__VA_ARGS__) __asm__(#name "_ptsz")
#else
#define __HEDDLE_STREAMED(name, ...) cudaError_t name(__VA_ARGS__)
#endif

#pragma GCC visibility push(default)

/* Errors */
__HEDDLE_ALSO_DEVICE cudaError_t cudaGetLastError(void);
__HEDDLE_ALSO_DEVICE cudaError_t cudaPeekAtLastError(void);
__HEDDLE_ALSO_DEVICE const char *cudaGetErrorName(cudaError_t error);
__HEDDLE_ALSO_DEVICE const char *cudaGetErrorString(cudaError_t error);

/* Devices */
cudaError_t cudaDriverGetVersion(int *version);
cudaError_t cudaRuntimeGetVersion(int *version);
__HEDDLE_ALSO_DEVICE cudaError_t cudaGetDeviceCount(int *count);
__HEDDLE_ALSO_DEVICE cudaError_t cudaGetDevice(int *number);
cudaError_t cudaSetDevice(int number);
cudaError_t cudaInitDevice(int number, unsigned device_flags, unsigned flags);
cudaError_t cudaChooseDevice(int *number, const cudaDeviceProp *wanted);
cudaError_t cudaGetDeviceFlags(unsigned *flags);
cudaError_t cudaSetDeviceFlags(unsigned flags);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int number);
cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int number);
cudaError_t cudaDeviceGetPCIBusId(char *text, int room, int number);
cudaError_t cudaDeviceGetLimit(size_t *value, enum cudaLimit limit);
cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value);
cudaError_t cudaDeviceGetCacheConfig(enum cudaFuncCache *choice);
cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache choice);
cudaError_t cudaDeviceGetSharedMemConfig(enum cudaSharedMemConfig *choice);
cudaError_t cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig choice);
cudaError_t cudaCtxResetPersistingL2Cache(void);
cudaError_t cudaDeviceCanAccessPeer(int *can, int number, int peer);
cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags);
cudaError_t cudaDeviceDisablePeerAccess(int peer);
cudaError_t cudaDeviceGetP2PAttribute(int *value, enum cudaDeviceP2PAttr attribute, int number, int peer);
cudaError_t cudaDeviceSynchronize(void);
cudaError_t cudaDeviceReset(void);
cudaError_t cudaThreadSynchronize(void);
cudaError_t cudaThreadExit(void);
cudaError_t cudaProfilerStart(void);
cudaError_t cudaProfilerStop(void);

/* Allocation */
__HEDDLE_ALSO_DEVICE cudaError_t cudaMalloc(void **pointer, size_t bytes);
cudaError_t cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height);
cudaError_t cudaMalloc3D(cudaPitchedPtr *volume, cudaExtent extent);
cudaError_t cudaMallocManaged(void **pointer, size_t bytes, unsigned flags __HEDDLE_OR(cudaMemAttachGlobal));
cudaError_t cudaMallocHost(void **pointer, size_t bytes);
cudaError_t cudaHostAlloc(void **pointer, size_t bytes, unsigned flags);
__HEDDLE_ALSO_DEVICE cudaError_t cudaFree(void *pointer);
cudaError_t cudaFreeHost(void *pointer);
cudaError_t cudaHostRegister(void *pointer, size_t bytes, unsigned flags);
cudaError_t cudaHostUnregister(void *pointer);
cudaError_t cudaHostGetDevicePointer(void **on_device, void *on_host, unsigned flags);
cudaError_t cudaHostGetFlags(unsigned *flags, void *pointer);
cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *pointer);
cudaError_t cudaMemGetInfo(size_t *free_bytes, size_t *total_bytes);
cudaError_t cudaMemAdvise(const void *pointer, size_t bytes, enum cudaMemoryAdvise advice, int number);
cudaError_t cudaMemAdvise_v2(const void *pointer, size_t bytes, enum cudaMemoryAdvise advice,
                             struct cudaMemLocation location);
cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t bytes, int number,
                                 cudaStream_t stream __HEDDLE_OR(0));
cudaError_t cudaMemPrefetchAsync_v2(const void *pointer, size_t bytes, struct cudaMemLocation location,
                                    unsigned flags, cudaStream_t stream __HEDDLE_OR(0));
cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *pointer, size_t bytes __HEDDLE_OR(0),
                                     unsigned flags __HEDDLE_OR(cudaMemAttachSingle));

/* Allocation in a stream's order */
__HEDDLE_STREAMED(cudaMallocAsync, void **pointer, size_t bytes, cudaStream_t stream);
__HEDDLE_STREAMED(cudaMallocFromPoolAsync, void **pointer, size_t bytes, cudaMemPool_t pool,
                  cudaStream_t stream);
__HEDDLE_STREAMED(cudaFreeAsync, void *pointer, cudaStream_t stream);
cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int number);
cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int number);
cudaError_t cudaDeviceSetMemPool(int number, cudaMemPool_t pool);
cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const struct cudaMemPoolProps *properties);
cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool);
cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void *value);
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void *value);
cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const struct cudaMemAccessDesc *accesses, size_t count);
cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t kept_bytes);

/* Copies */
__HEDDLE_STREAMED(cudaMemcpy, void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind);
__HEDDLE_STREAMED(cudaMemcpyAsync, void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
                  cudaStream_t stream __HEDDLE_OR(0));
__HEDDLE_STREAMED(cudaMemcpy2D, void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                  size_t height, enum cudaMemcpyKind kind);
__HEDDLE_STREAMED(cudaMemcpy2DAsync, void *to, size_t to_pitch, const void *from, size_t from_pitch,
                  size_t width, size_t height, enum cudaMemcpyKind kind, cudaStream_t stream __HEDDLE_OR(0));
__HEDDLE_STREAMED(cudaMemcpy3D, const struct cudaMemcpy3DParms *copy);
__HEDDLE_STREAMED(cudaMemcpy3DAsync, const struct cudaMemcpy3DParms *copy,
                  cudaStream_t stream __HEDDLE_OR(0));
cudaError_t cudaMemcpyPeer(void *to, int to_device, const void *from, int from_device, size_t bytes);
__HEDDLE_STREAMED(cudaMemcpyPeerAsync, void *to, int to_device, const void *from, int from_device,
                  size_t bytes, cudaStream_t stream __HEDDLE_OR(0));
cudaError_t cudaMemcpy3DPeer(const struct cudaMemcpy3DPeerParms *copy);
__HEDDLE_STREAMED(cudaMemcpy3DPeerAsync, const struct cudaMemcpy3DPeerParms *copy,
                  cudaStream_t stream __HEDDLE_OR(0));
__HEDDLE_STREAMED(cudaMemset, void *to, int value, size_t bytes);
__HEDDLE_STREAMED(cudaMemsetAsync, void *to, int value, size_t bytes, cudaStream_t stream __HEDDLE_OR(0));
__HEDDLE_STREAMED(cudaMemset2D, void *to, size_t pitch, int value, size_t width, size_t height);
__HEDDLE_STREAMED(cudaMemset2DAsync, void *to, size_t pitch, int value, size_t width, size_t height,
                  cudaStream_t stream __HEDDLE_OR(0));
__HEDDLE_STREAMED(cudaMemset3D, cudaPitchedPtr to, int value, cudaExtent extent);
__HEDDLE_STREAMED(cudaMemset3DAsync, cudaPitchedPtr to, int value, cudaExtent extent,
                  cudaStream_t stream __HEDDLE_OR(0));

/* Device variables */
cudaError_t cudaGetSymbolAddress(void **pointer, const void *symbol);
cudaError_t cudaGetSymbolSize(size_t *bytes, const void *symbol);
__HEDDLE_STREAMED(cudaMemcpyToSymbol, const void *symbol, const void *from, size_t bytes,
                  size_t offset __HEDDLE_OR(0), enum cudaMemcpyKind kind __HEDDLE_OR(cudaMemcpyHostToDevice));
__HEDDLE_STREAMED(cudaMemcpyFromSymbol, void *to, const void *symbol, size_t bytes,
                  size_t offset __HEDDLE_OR(0), enum cudaMemcpyKind kind __HEDDLE_OR(cudaMemcpyDeviceToHost));
__HEDDLE_STREAMED(cudaMemcpyToSymbolAsync, const void *symbol, const void *from, size_t bytes, size_t offset,
                  enum cudaMemcpyKind kind, cudaStream_t stream __HEDDLE_OR(0));
__HEDDLE_STREAMED(cudaMemcpyFromSymbolAsync, void *to, const void *symbol, size_t bytes, size_t offset,
                  enum cudaMemcpyKind kind, cudaStream_t stream __HEDDLE_OR(0));

/* Streams */
cudaError_t cudaStreamCreate(cudaStream_t *stream);
__HEDDLE_ALSO_DEVICE cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags);
cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority);
__HEDDLE_ALSO_DEVICE cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest);
cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned *flags);
cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority);
cudaError_t cudaStreamGetDevice(cudaStream_t stream, int *number);
cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID attribute,
                                   const cudaStreamAttrValue *value);
__HEDDLE_STREAMED(cudaStreamGetId, cudaStream_t stream, unsigned long long *id);
__HEDDLE_STREAMED(cudaStreamQuery, cudaStream_t stream);
__HEDDLE_STREAMED(cudaStreamSynchronize, cudaStream_t stream);
__HEDDLE_ALSO_DEVICE __HEDDLE_STREAMED(cudaStreamWaitEvent, cudaStream_t stream, cudaEvent_t event,
                                       unsigned flags __HEDDLE_OR(0));
__HEDDLE_STREAMED(cudaStreamAddCallback, cudaStream_t stream, cudaStreamCallback_t callback, void *argument,
                  unsigned flags);
__HEDDLE_STREAMED(cudaLaunchHostFunc, cudaStream_t stream, cudaHostFn_t function, void *argument);

/* Events */
cudaError_t cudaEventCreate(cudaEvent_t *event);
__HEDDLE_ALSO_DEVICE cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags);
__HEDDLE_ALSO_DEVICE cudaError_t cudaEventDestroy(cudaEvent_t event);
cudaError_t cudaEventQuery(cudaEvent_t event);
cudaError_t cudaEventSynchronize(cudaEvent_t event);
cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end);
__HEDDLE_ALSO_DEVICE __HEDDLE_STREAMED(cudaEventRecord, cudaEvent_t event,
                                       cudaStream_t stream __HEDDLE_OR(0));
__HEDDLE_STREAMED(cudaEventRecordWithFlags, cudaEvent_t event, cudaStream_t stream __HEDDLE_OR(0),
                  unsigned flags __HEDDLE_OR(0));

/* Kernels */
__HEDDLE_STREAMED(cudaLaunchKernel, const void *kernel, dim3 grid, dim3 block, void **arguments,
                  size_t shared_bytes, cudaStream_t stream);
__HEDDLE_STREAMED(cudaLaunchCooperativeKernel, const void *kernel, dim3 grid, dim3 block, void **arguments,
                  size_t shared_bytes, cudaStream_t stream);
__HEDDLE_STREAMED(cudaLaunchKernelExC, const cudaLaunchConfig_t *configuration, const void *kernel,
                  void **arguments);
cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *kernel);
cudaError_t cudaFuncSetAttribute(const void *kernel, enum cudaFuncAttribute attribute, int value);
cudaError_t cudaFuncSetCacheConfig(const void *kernel, enum cudaFuncCache choice);
cudaError_t cudaFuncSetSharedMemConfig(const void *kernel, enum cudaSharedMemConfig choice);
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel, int threads,
                                                          size_t shared_bytes);
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *kernel,
                                                                   int threads, size_t shared_bytes,
                                                                   unsigned flags);
cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *shared_bytes, const void *kernel, int blocks,
                                                      int threads);

/* What clang makes of <<<...>>>. */
__HEDDLE_STREAMED(__cudaPushCallConfiguration, dim3 grid, dim3 block, size_t shared_bytes __HEDDLE_OR(0),
                  cudaStream_t stream __HEDDLE_OR(0));

#ifdef __CUDA__
/* And what it makes of that in a kernel. */
__device__ void *cudaGetParameterBuffer(size_t alignment, size_t bytes);
__device__ cudaError_t cudaLaunchDevice(void *kernel, void *arguments, dim3 grid, dim3 block,
                                        unsigned shared_bytes = 0, cudaStream_t stream = 0);
/* CUB 1 names this. Since CUDA 12 no kernel can wait for its launches, so nothing defines it. */
__device__ cudaError_t __cudaDeviceSynchronizeDeprecationAvoidance(void);
#endif

#include "heddle/graphs.h"
#include "heddle/texture_calls.h"

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
