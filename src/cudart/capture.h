/* Streams whose commands go into a graph, and do not run. A call that is refused spoils the capture. */
#ifndef HEDDLE_CUDART_CAPTURE_H
#define HEDDLE_CUDART_CAPTURE_H

#include "cudart/stream.h"

/* Under the lock. */
struct capture {
    cudaGraph_t graph;
    struct CUstream_st *origin;
    uint64_t id;
    enum cudaStreamCaptureMode mode;
    pthread_t thread;
    bool is_spoilt;
    size_t open_allocations;
};

/* A place in a capture, as an event has it. An id of 0 is none. */
struct capture_point {
    uint64_t id;
    struct nodes frontier;
};

bool is_capturing(struct CUstream_st *stream);
cudaError_t begin_capture(struct CUstream_st *stream, enum cudaStreamCaptureMode mode);
/* The graph is the caller's, also after a failure. */
cudaError_t end_capture(struct CUstream_st *stream, cudaGraph_t *graph);
/* For a stream that is about to go. It needs the lock. Gives the graph of a capture that had begun there, or
 * null. */
cudaGraph_t leave_capture(struct CUstream_st *stream);

/* It owns what the model has, whatever it returns. */
cudaError_t capture_node(struct CUstream_st *stream, struct CUgraphNode_st model);
/* Both need the lock. The second makes the stream a part of that capture, if it is not yet. */
void mark_point(struct CUstream_st *stream, struct capture_point *point);
cudaError_t follow_point(struct CUstream_st *stream, const struct capture_point *point);

cudaError_t require_uncaptured(struct CUstream_st *stream);
/* For the legacy stream, which would have to wait for such a one. */
cudaError_t require_no_blocking_capture(struct device *device);
/* For a call that a replay would not repeat. */
cudaError_t require_no_strict_capture(void);

#endif
