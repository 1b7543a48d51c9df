/* The calls by which a program captures streams. */
#include "cudart/capture.h"
#include "cudart/streams.h"

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode)
{
    TRY(enter_stream(stream, &stream));
    REQUIRE((unsigned)mode <= cudaStreamCaptureModeRelaxed, cudaErrorInvalidValue, "there is no mode %d.",
            mode);
    REQUIRE(stream != legacy_stream_of(stream->device), cudaErrorStreamCaptureUnsupported,
            "the legacy stream cannot be captured.");
    return begin_capture(stream, mode);
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph)
{
    TRY(enter_stream(stream, &stream));
    REQUIRE_POINTER(graph);
    cudaError_t refusal = end_capture(stream, graph);
    if (refusal && *graph) {
        free_graph(*graph);
        *graph = NULL;
    }
    return refusal;
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, enum cudaStreamCaptureStatus *status,
                                     unsigned long long *id, cudaGraph_t *graph,
                                     const cudaGraphNode_t **frontier, size_t *count)
{
    TRY(enter_stream(stream, &stream));
    REQUIRE_POINTER(status);
    pthread_mutex_lock(&cuda_lock);
    const struct capture *capture = stream->capture;
    *status = !capture             ? cudaStreamCaptureStatusNone
              : capture->is_spoilt ? cudaStreamCaptureStatusInvalidated
                                   : cudaStreamCaptureStatusActive;
    if (id)
        *id = capture ? capture->id : 0;
    if (graph)
        *graph = capture ? capture->graph : NULL;
    if (frontier)
        *frontier = stream->frontier.items;
    if (count)
        *count = stream->frontier.count;
    pthread_mutex_unlock(&cuda_lock);
    return cudaSuccess;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, enum cudaStreamCaptureStatus *status)
{
    return cudaStreamGetCaptureInfo(stream, status, NULL, NULL, NULL, NULL);
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t *nodes, size_t count,
                                                unsigned flags)
{
    TRY(enter_stream(stream, &stream));
    REQUIRE_FLAGS(flags, cudaStreamSetCaptureDependencies);
    REQUIRE(is_capturing(stream), cudaErrorIllegalState, "the stream is not being captured.");
    for (size_t i = 0; i < count; i++)
        REQUIRE(nodes && nodes[i] && nodes[i]->graph == stream->capture->graph, cudaErrorInvalidValue,
                "a node is not of the capture.");
    pthread_mutex_lock(&cuda_lock);
    if (flags)
        stream->frontier.count = 0;
    merge_nodes(&stream->frontier, (struct nodes){nodes, .count = count});
    pthread_mutex_unlock(&cuda_lock);
    return cudaSuccess;
}

cudaError_t cudaThreadExchangeStreamCaptureMode(enum cudaStreamCaptureMode *mode)
{
    REQUIRE(mode && (unsigned)*mode <= cudaStreamCaptureModeRelaxed, cudaErrorInvalidValue,
            "there is no such mode.");
    enum cudaStreamCaptureMode before = calling_thread.capture_mode;
    calling_thread.capture_mode = *mode;
    *mode = before;
    return cudaSuccess;
}
