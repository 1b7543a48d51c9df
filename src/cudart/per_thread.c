/* The twins that `--default-stream per-thread` makes a program call, for which the null stream is the calling
 * thread's own. */
#include "cudart/api.h"

#define TWIN(name, arguments, ...)                     \
    HEDDLE_EXPORT cudaError_t name##_ptsz(__VA_ARGS__) \
    {                                                  \
        calling_thread.has_own_default_stream = true;  \
        cudaError_t result = name arguments;           \
        calling_thread.has_own_default_stream = false; \
        return result;                                 \
    }

/* clang-format off */
TWIN(cudaFreeAsync, (pointer, stream), void *pointer, cudaStream_t stream)
TWIN(cudaMemcpy, (to, from, bytes, kind), void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind)
TWIN(cudaMemcpyAsync, (to, from, bytes, kind, stream), void *to, const void *from, size_t bytes,
     enum cudaMemcpyKind kind, cudaStream_t stream)
TWIN(cudaMemcpy2D, (to, to_pitch, from, from_pitch, width, height, kind), void *to, size_t to_pitch,
     const void *from, size_t from_pitch, size_t width, size_t height, enum cudaMemcpyKind kind)
TWIN(cudaMemcpy2DAsync, (to, to_pitch, from, from_pitch, width, height, kind, stream), void *to,
     size_t to_pitch, const void *from, size_t from_pitch, size_t width, size_t height,
     enum cudaMemcpyKind kind, cudaStream_t stream)
TWIN(cudaMemcpy3D, (copy), const struct cudaMemcpy3DParms *copy)
TWIN(cudaMemcpy3DAsync, (copy, stream), const struct cudaMemcpy3DParms *copy, cudaStream_t stream)
TWIN(cudaMemcpyPeerAsync, (to, to_device, from, from_device, bytes, stream), void *to, int to_device,
     const void *from, int from_device, size_t bytes, cudaStream_t stream)
TWIN(cudaMemcpy3DPeerAsync, (copy, stream), const struct cudaMemcpy3DPeerParms *copy, cudaStream_t stream)
TWIN(cudaMemset, (to, value, bytes), void *to, int value, size_t bytes)
TWIN(cudaMemsetAsync, (to, value, bytes, stream), void *to, int value, size_t bytes, cudaStream_t stream)
TWIN(cudaMemset2D, (to, pitch, value, width, height), void *to, size_t pitch, int value, size_t width,
     size_t height)
TWIN(cudaMemset2DAsync, (to, pitch, value, width, height, stream), void *to, size_t pitch, int value,
     size_t width, size_t height, cudaStream_t stream)
TWIN(cudaMemset3D, (to, value, extent), cudaPitchedPtr to, int value, cudaExtent extent)
TWIN(cudaMemset3DAsync, (to, value, extent, stream), cudaPitchedPtr to, int value, cudaExtent extent,
     cudaStream_t stream)
TWIN(cudaMemcpyToSymbol, (symbol, from, bytes, offset, kind), const void *symbol, const void *from,
     size_t bytes, size_t offset, enum cudaMemcpyKind kind)
TWIN(cudaMemcpyFromSymbol, (to, symbol, bytes, offset, kind), void *to, const void *symbol, size_t bytes,
     size_t offset, enum cudaMemcpyKind kind)
TWIN(cudaMemcpyToSymbolAsync, (symbol, from, bytes, offset, kind, stream), const void *symbol,
     const void *from, size_t bytes, size_t offset, enum cudaMemcpyKind kind, cudaStream_t stream)
TWIN(cudaMemcpyFromSymbolAsync, (to, symbol, bytes, offset, kind, stream), void *to, const void *symbol,
     size_t bytes, size_t offset, enum cudaMemcpyKind kind, cudaStream_t stream)
TWIN(cudaStreamGetId, (stream, id), cudaStream_t stream, unsigned long long *id)
TWIN(cudaStreamQuery, (stream), cudaStream_t stream)
TWIN(cudaStreamSynchronize, (stream), cudaStream_t stream)
TWIN(cudaStreamWaitEvent, (stream, event, flags), cudaStream_t stream, cudaEvent_t event, unsigned flags)
TWIN(cudaStreamAddCallback, (stream, callback, argument, flags), cudaStream_t stream,
     cudaStreamCallback_t callback, void *argument, unsigned flags)
TWIN(cudaLaunchHostFunc, (stream, function, argument), cudaStream_t stream, cudaHostFn_t function,
     void *argument)
TWIN(cudaEventRecord, (event, stream), cudaEvent_t event, cudaStream_t stream)
TWIN(cudaEventRecordWithFlags, (event, stream, flags), cudaEvent_t event, cudaStream_t stream, unsigned flags)
TWIN(cudaLaunchKernel, (kernel, grid, block, arguments, shared_bytes, stream), const void *kernel, dim3 grid,
     dim3 block, void **arguments, size_t shared_bytes, cudaStream_t stream)
TWIN(cudaLaunchCooperativeKernel, (kernel, grid, block, arguments, shared_bytes, stream), const void *kernel,
     dim3 grid, dim3 block, void **arguments, size_t shared_bytes, cudaStream_t stream)
TWIN(cudaLaunchKernelExC, (configuration, kernel, arguments), const cudaLaunchConfig_t *configuration,
     const void *kernel, void **arguments)
TWIN(cudaStreamBeginCapture, (stream, mode), cudaStream_t stream, enum cudaStreamCaptureMode mode)
TWIN(cudaStreamEndCapture, (stream, graph), cudaStream_t stream, cudaGraph_t *graph)
TWIN(cudaStreamIsCapturing, (stream, status), cudaStream_t stream, enum cudaStreamCaptureStatus *status)
TWIN(cudaStreamGetCaptureInfo, (stream, status, id, graph, frontier, count), cudaStream_t stream,
     enum cudaStreamCaptureStatus *status, unsigned long long *id, cudaGraph_t *graph,
     const cudaGraphNode_t **frontier, size_t *count)
TWIN(cudaStreamUpdateCaptureDependencies, (stream, nodes, count, flags), cudaStream_t stream,
     cudaGraphNode_t *nodes, size_t count, unsigned flags)
TWIN(cudaGraphLaunch, (executable, stream), cudaGraphExec_t executable, cudaStream_t stream)
TWIN(cudaMallocAsync, (pointer, bytes, stream), void **pointer, size_t bytes, cudaStream_t stream)
TWIN(cudaMallocFromPoolAsync, (pointer, bytes, pool, stream), void **pointer, size_t bytes, cudaMemPool_t pool,
     cudaStream_t stream)
TWIN(cudaMemcpy2DToArray, (to, x, y, from, pitch, width, height, kind), cudaArray_t to, size_t x, size_t y,
     const void *from, size_t pitch, size_t width, size_t height, enum cudaMemcpyKind kind)
TWIN(cudaMemcpy2DToArrayAsync, (to, x, y, from, pitch, width, height, kind, stream), cudaArray_t to, size_t x,
     size_t y, const void *from, size_t pitch, size_t width, size_t height, enum cudaMemcpyKind kind,
     cudaStream_t stream)
TWIN(cudaMemcpy2DFromArray, (to, pitch, from, x, y, width, height, kind), void *to, size_t pitch,
     cudaArray_const_t from, size_t x, size_t y, size_t width, size_t height, enum cudaMemcpyKind kind)
TWIN(cudaMemcpy2DFromArrayAsync, (to, pitch, from, x, y, width, height, kind, stream), void *to, size_t pitch,
     cudaArray_const_t from, size_t x, size_t y, size_t width, size_t height, enum cudaMemcpyKind kind,
     cudaStream_t stream)
TWIN(cudaMemcpyToArray, (to, x, y, from, bytes, kind), cudaArray_t to, size_t x, size_t y, const void *from,
     size_t bytes, enum cudaMemcpyKind kind)
TWIN(cudaMemcpyFromArray, (to, from, x, y, bytes, kind), void *to, cudaArray_const_t from, size_t x, size_t y,
     size_t bytes, enum cudaMemcpyKind kind)
TWIN(__cudaPushCallConfiguration, (grid, block, shared_bytes, stream), dim3 grid, dim3 block,
     size_t shared_bytes, cudaStream_t stream)
/* clang-format on */
