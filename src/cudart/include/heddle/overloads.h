// The runtime's functions for C++, which take pointers, variables and kernels of any type.
#ifndef __HEDDLE_OVERLOADS_H
#define __HEDDLE_OVERLOADS_H

#include "../cuda_runtime_api.h"

// They are static, since which default stream they mean differs by source file.
#define __HEDDLE_TYPED(name, parameters, ...)                                 \
    template <class _Type> static __HEDDLE_INLINE cudaError_t name parameters \
    {                                                                         \
        return ::name(__VA_ARGS__);                                           \
    }
#define __HEDDLE_UNTYPED(pointer) ((void **)(void *)(pointer))
#define __HEDDLE_SYMBOL(symbol) ((const void *)__builtin_addressof(symbol))

extern "C++" {

// clang-format off
__HEDDLE_TYPED(cudaMallocPitch, (_Type **__p, size_t *__pitch, size_t __width, size_t __height),
               __HEDDLE_UNTYPED(__p), __pitch, __width, __height)
__HEDDLE_TYPED(cudaMallocManaged, (_Type **__p, size_t __bytes, unsigned __flags = cudaMemAttachGlobal),
               __HEDDLE_UNTYPED(__p), __bytes, __flags)
__HEDDLE_TYPED(cudaHostAlloc, (_Type **__p, size_t __bytes, unsigned __flags),
               __HEDDLE_UNTYPED(__p), __bytes, __flags)
__HEDDLE_TYPED(cudaHostGetDevicePointer, (_Type **__p, void *__host, unsigned __flags),
               __HEDDLE_UNTYPED(__p), __host, __flags)
__HEDDLE_TYPED(cudaMallocAsync, (_Type **__p, size_t __bytes, cudaStream_t __stream),
               __HEDDLE_UNTYPED(__p), __bytes, __stream)
__HEDDLE_TYPED(cudaMallocFromPoolAsync, (_Type **__p, size_t __bytes, cudaMemPool_t __pool, cudaStream_t __stream),
               __HEDDLE_UNTYPED(__p), __bytes, __pool, __stream)
__HEDDLE_TYPED(cudaStreamAttachMemAsync,
               (cudaStream_t __stream, _Type *__p, size_t __bytes = 0, unsigned __flags = cudaMemAttachSingle),
               __stream, (void *)__p, __bytes, __flags)

__HEDDLE_TYPED(cudaGetSymbolAddress, (void **__p, const _Type &__symbol), __p, __HEDDLE_SYMBOL(__symbol))
__HEDDLE_TYPED(cudaGetSymbolSize, (size_t *__bytes, const _Type &__symbol), __bytes, __HEDDLE_SYMBOL(__symbol))
__HEDDLE_TYPED(cudaMemcpyToSymbol,
               (const _Type &__symbol, const void *__from, size_t __bytes, size_t __offset = 0,
                cudaMemcpyKind __kind = cudaMemcpyHostToDevice),
               __HEDDLE_SYMBOL(__symbol), __from, __bytes, __offset, __kind)
__HEDDLE_TYPED(cudaMemcpyToSymbolAsync,
               (const _Type &__symbol, const void *__from, size_t __bytes, size_t __offset = 0,
                cudaMemcpyKind __kind = cudaMemcpyHostToDevice, cudaStream_t __stream = 0),
               __HEDDLE_SYMBOL(__symbol), __from, __bytes, __offset, __kind, __stream)
__HEDDLE_TYPED(cudaMemcpyFromSymbol,
               (void *__to, const _Type &__symbol, size_t __bytes, size_t __offset = 0,
                cudaMemcpyKind __kind = cudaMemcpyDeviceToHost),
               __to, __HEDDLE_SYMBOL(__symbol), __bytes, __offset, __kind)
__HEDDLE_TYPED(cudaMemcpyFromSymbolAsync,
               (void *__to, const _Type &__symbol, size_t __bytes, size_t __offset = 0,
                cudaMemcpyKind __kind = cudaMemcpyDeviceToHost, cudaStream_t __stream = 0),
               __to, __HEDDLE_SYMBOL(__symbol), __bytes, __offset, __kind, __stream)

__HEDDLE_TYPED(cudaLaunchKernel,
               (_Type *__kernel, dim3 __grid, dim3 __block, void **__arguments, size_t __shared = 0,
                cudaStream_t __stream = 0),
               (const void *)__kernel, __grid, __block, __arguments, __shared, __stream)
__HEDDLE_TYPED(cudaLaunchCooperativeKernel,
               (_Type *__kernel, dim3 __grid, dim3 __block, void **__arguments, size_t __shared = 0,
                cudaStream_t __stream = 0),
               (const void *)__kernel, __grid, __block, __arguments, __shared, __stream)
__HEDDLE_TYPED(cudaFuncGetAttributes, (cudaFuncAttributes *__attributes, _Type *__kernel),
               __attributes, (const void *)__kernel)
__HEDDLE_TYPED(cudaFuncSetAttribute, (_Type *__kernel, cudaFuncAttribute __attribute_id, int __value),
               (const void *)__kernel, __attribute_id, __value)
__HEDDLE_TYPED(cudaFuncSetCacheConfig, (_Type *__kernel, cudaFuncCache __choice), (const void *)__kernel, __choice)
__HEDDLE_TYPED(cudaFuncSetSharedMemConfig, (_Type *__kernel, cudaSharedMemConfig __choice),
               (const void *)__kernel, __choice)
__HEDDLE_TYPED(cudaOccupancyMaxActiveBlocksPerMultiprocessor,
               (int *__blocks, _Type __kernel, int __threads, size_t __shared),
               __blocks, (const void *)__kernel, __threads, __shared)
__HEDDLE_TYPED(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags,
               (int *__blocks, _Type __kernel, int __threads, size_t __shared, unsigned __flags),
               __blocks, (const void *)__kernel, __threads, __shared, __flags)
__HEDDLE_TYPED(cudaOccupancyAvailableDynamicSMemPerBlock,
               (size_t *__shared, _Type __kernel, int __blocks, int __threads),
               __shared, (const void *)__kernel, __blocks, __threads)
// clang-format on

template <class _Type>
static __HEDDLE_ALSO_DEVICE __HEDDLE_INLINE cudaError_t cudaMalloc(_Type **__p, size_t __bytes)
{
    return ::cudaMalloc(__HEDDLE_UNTYPED(__p), __bytes);
}

template <class _Type>
static __HEDDLE_INLINE cudaError_t cudaMallocHost(_Type **__p, size_t __bytes, unsigned __flags = 0)
{
    return ::cudaHostAlloc(__p, __bytes, __flags);
}

template <class _Type>
static __HEDDLE_INLINE cudaError_t cudaMallocAsync(_Type **__p, size_t __bytes, cudaMemPool_t __pool,
                                                   cudaStream_t __stream)
{
    return ::cudaMallocFromPoolAsync(__p, __bytes, __pool, __stream);
}

static __HEDDLE_INLINE cudaError_t cudaEventCreate(cudaEvent_t *__event, unsigned __flags)
{
    return ::cudaEventCreateWithFlags(__event, __flags);
}

// These two forms are from before CUDA 12.
static __HEDDLE_INLINE cudaError_t cudaGraphInstantiate(cudaGraphExec_t *__executable, cudaGraph_t __graph,
                                                        cudaGraphNode_t *, char *, size_t)
{
    return ::cudaGraphInstantiate(__executable, __graph);
}

static __HEDDLE_INLINE cudaError_t cudaGraphExecUpdate(cudaGraphExec_t __executable, cudaGraph_t __graph,
                                                       cudaGraphNode_t *__culprit,
                                                       cudaGraphExecUpdateResult *__result)
{
    cudaGraphExecUpdateResultInfo __outcome = {};
    const cudaError_t __error = ::cudaGraphExecUpdate(__executable, __graph, &__outcome);
    if (__culprit)
        *__culprit = __outcome.errorNode;
    if (__result)
        *__result = __outcome.result;
    return __error;
}

static __HEDDLE_INLINE cudaError_t cudaMemAdvise(const void *__p, size_t __bytes, cudaMemoryAdvise __advice,
                                                 cudaMemLocation __location)
{
    return ::cudaMemAdvise_v2(__p, __bytes, __advice, __location);
}

static __HEDDLE_INLINE cudaError_t cudaMemPrefetchAsync(const void *__p, size_t __bytes,
                                                        cudaMemLocation __location, unsigned __flags,
                                                        cudaStream_t __stream = 0)
{
    return ::cudaMemPrefetchAsync_v2(__p, __bytes, __location, __flags, __stream);
}

template <class... _Parameters, class... _Arguments>
static __HEDDLE_INLINE cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *__configuration,
                                                      void (*__kernel)(_Parameters...),
                                                      _Arguments &&...__arguments)
{
    const auto __launch = [&](_Parameters... __converted) {
        void *__addresses[] = {(void *)__builtin_addressof(__converted)..., nullptr};
        return ::cudaLaunchKernelExC(__configuration, (const void *)__kernel, __addresses);
    };
    return __launch(static_cast<_Arguments &&>(__arguments)...);
}

// The largest block of those that put the most threads on a multiprocessor.
template <class _Sizer, class _Kernel>
static __HEDDLE_INLINE cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(
    int *__least_grid, int *__block, _Kernel __kernel, _Sizer __shared_for, int __limit = 0,
    unsigned __flags = 0)
{
    int __warp = 0, __device = 0, __processors = 0;
    cudaFuncAttributes __attributes;
    cudaError_t __error = __least_grid && __block
                              ? ::cudaFuncGetAttributes(&__attributes, (const void *)__kernel)
                              : cudaErrorInvalidValue;
    if (__error || (__error = ::cudaGetDevice(&__device)) ||
        (__error = ::cudaDeviceGetAttribute(&__warp, cudaDevAttrWarpSize, __device)) ||
        (__error = ::cudaDeviceGetAttribute(&__processors, cudaDevAttrMultiProcessorCount, __device)))
        return __error;
    if (__limit <= 0 || __limit > __attributes.maxThreadsPerBlock)
        __limit = __attributes.maxThreadsPerBlock;
    *__least_grid = *__block = 0;
    for (int __threads = __limit; __threads > 0 && !__error; __threads = (__threads - 1) / __warp * __warp) {
        int __blocks = 0;
        __error = ::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
            &__blocks, (const void *)__kernel, __threads, __shared_for(__threads), __flags);
        if (__blocks * __processors * __threads > *__least_grid * *__block) {
            *__least_grid = __blocks * __processors;
            *__block = __threads;
        }
    }
    return __error;
}

template <class _Sizer, class _Kernel>
static __HEDDLE_INLINE cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(
    int *__least_grid, int *__block, _Kernel __kernel, _Sizer __shared_for, int __limit = 0)
{
    return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(__least_grid, __block, __kernel,
                                                                   __shared_for, __limit);
}

template <class _Kernel>
static __HEDDLE_INLINE cudaError_t cudaOccupancyMaxPotentialBlockSizeWithFlags(int *__least_grid,
                                                                               int *__block, _Kernel __kernel,
                                                                               size_t __shared = 0,
                                                                               int __limit = 0,
                                                                               unsigned __flags = 0)
{
    return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(
        __least_grid, __block, __kernel, [=](int) { return __shared; }, __limit, __flags);
}

template <class _Kernel>
static __HEDDLE_INLINE cudaError_t cudaOccupancyMaxPotentialBlockSize(int *__least_grid, int *__block,
                                                                      _Kernel __kernel, size_t __shared = 0,
                                                                      int __limit = 0)
{
    return cudaOccupancyMaxPotentialBlockSizeWithFlags(__least_grid, __block, __kernel, __shared, __limit);
}
}

#endif
