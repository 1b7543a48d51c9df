#include "cudart/capture.h"

#include <utlist.h>

static struct CUstream_st *capturing; /* a list, under the lock */
static atomic_size_t captures;

static bool is_any_capturing(void)
{
    return atomic_load_explicit(&captures, memory_order_relaxed) > 0;
}

bool is_capturing(struct CUstream_st *stream)
{
    bool is_so = false;
    if (is_any_capturing())
        UNDER_LOCK(is_so = stream->capture);
    return is_so;
}

static void enter(struct CUstream_st *stream, struct capture *capture)
{
    stream->capture = capture;
    LL_PREPEND2(capturing, stream, next_capturing);
}

static void leave(struct CUstream_st *stream)
{
    struct CUstream_st **link = &capturing;
    while (*link && *link != stream)
        link = &(*link)->next_capturing;
    *link = stream->next_capturing;
    stream->capture = NULL;
    clear_nodes(&stream->frontier);
}

cudaError_t begin_capture(struct CUstream_st *stream, enum cudaStreamCaptureMode mode)
{
    static uint64_t last_id;
    REQUIRE(!is_capturing(stream), cudaErrorIllegalState, "the stream is being captured already.");
    struct capture *capture = malloc(sizeof *capture);
    REQUIRE_MEMORY(capture);
    atomic_fetch_add_explicit(&captures, 1, memory_order_relaxed);
    pthread_mutex_lock(&cuda_lock);
    *capture = (struct capture){new_graph(), stream, ++last_id, mode, .thread = pthread_self()};
    enter(stream, capture);
    pthread_mutex_unlock(&cuda_lock);
    return cudaSuccess;
}

static bool is_joined(const struct capture *capture)
{
    struct nodes reached = {0};
    bool is_so = sort_nodes(capture->graph, capture->origin->frontier, &reached);
    for (const struct CUstream_st *stream = capturing; stream; stream = stream->next_capturing)
        for_each_node (node, stream->frontier)
            is_so = is_so && (stream->capture != capture || has_node(reached, *node));
    clear_nodes(&reached);
    return is_so;
}

static struct capture close_capture(struct capture *capture)
{
    struct capture closed = *capture;
    struct CUstream_st *stream, *next;
    LL_FOREACH_SAFE2(capturing, stream, next, next_capturing)
    {
        if (stream->capture == capture)
            leave(stream);
    }
    free(capture);
    atomic_fetch_sub_explicit(&captures, 1, memory_order_relaxed);
    return closed;
}

static cudaError_t end_under_lock(struct CUstream_st *stream, cudaGraph_t *graph)
{
    struct capture *capture = stream->capture;
    REQUIRE(capture, cudaErrorIllegalState, "the stream is not being captured.");
    capture->is_spoilt |= capture->origin != stream;
    REQUIRE(capture->origin == stream, cudaErrorStreamCaptureUnmatched,
            "the capture began on another stream.");
    REQUIRE(capture->mode == cudaStreamCaptureModeRelaxed || pthread_equal(capture->thread, pthread_self()),
            cudaErrorStreamCaptureWrongThread, "the capture began on another thread.");
    bool has_joined = is_joined(capture);
    struct capture closed = close_capture(capture);
    *graph = closed.graph;
    REQUIRE(!closed.is_spoilt, cudaErrorStreamCaptureInvalidated, "a call was refused during the capture.");
    REQUIRE(has_joined, cudaErrorStreamCaptureUnjoined,
            "a stream has work that the first does not wait for.");
    REQUIRE(!closed.open_allocations, cudaErrorNotSupported, "a graph has to free what it allocates.");
    return cudaSuccess;
}

cudaError_t end_capture(struct CUstream_st *stream, cudaGraph_t *graph)
{
    cudaError_t result;
    *graph = NULL;
    UNDER_LOCK(result = end_under_lock(stream, graph));
    return result;
}

cudaGraph_t leave_capture(struct CUstream_st *stream)
{
    if (stream->capture && stream->capture->origin == stream)
        return close_capture(stream->capture).graph;
    if (stream->capture)
        leave(stream);
    return NULL;
}

cudaError_t capture_node(struct CUstream_st *stream, struct CUgraphNode_st model)
{
    pthread_mutex_lock(&cuda_lock);
    struct capture *capture = stream->capture;
    bool is_sound = capture && !capture->is_spoilt;
    if (is_sound) {
        cudaGraphNode_t node = add_node(capture->graph, model, stream->frontier);
        stream->frontier.count = 0;
        append_node(&stream->frontier, node);
        capture->open_allocations +=
            (model.type == cudaGraphNodeTypeMemAlloc) - (model.type == cudaGraphNodeTypeMemFree);
    }
    pthread_mutex_unlock(&cuda_lock);
    if (!is_sound)
        refill_node(&model, (struct CUgraphNode_st){0});
    REQUIRE(is_sound, cudaErrorStreamCaptureInvalidated, "a call was refused earlier in the capture.");
    return cudaSuccess;
}

void mark_point(struct CUstream_st *stream, struct capture_point *point)
{
    point->id = stream->capture ? stream->capture->id : 0;
    point->frontier.count = 0;
    merge_nodes(&point->frontier, stream->frontier);
}

cudaError_t follow_point(struct CUstream_st *stream, const struct capture_point *point)
{
    struct CUstream_st *member = capturing;
    while (member && member->capture->id != point->id)
        member = member->next_capturing;
    REQUIRE(member, cudaErrorCapturedEvent, "the event was last recorded in a capture that has ended.");
    if (stream->capture && stream->capture != member->capture) {
        stream->capture->is_spoilt = member->capture->is_spoilt = true;
        return REFUSAL(cudaErrorStreamCaptureMerge, "the event is of another capture.");
    }
    if (!stream->capture)
        enter(stream, member->capture);
    merge_nodes(&stream->frontier, point->frontier);
    return cudaSuccess;
}

/* Whether there was any. */
static bool spoil_where(bool (*test)(const struct CUstream_st *stream, const void *subject),
                        const void *subject)
{
    if (!is_any_capturing())
        return false;
    bool has_found = false;
    pthread_mutex_lock(&cuda_lock);
    for (struct CUstream_st *stream = capturing; stream; stream = stream->next_capturing)
        if (test(stream, subject))
            has_found = stream->capture->is_spoilt = true;
    pthread_mutex_unlock(&cuda_lock);
    return has_found;
}

static bool is_same(const struct CUstream_st *stream, const void *other)
{
    return stream == other;
}

cudaError_t require_uncaptured(struct CUstream_st *stream)
{
    REQUIRE(!spoil_where(is_same, stream), cudaErrorStreamCaptureUnsupported,
            "the stream is being captured.");
    return cudaSuccess;
}

static bool blocks_on(const struct CUstream_st *stream, const void *device)
{
    return stream->device == device && !(stream->flags & cudaStreamNonBlocking);
}

cudaError_t require_no_blocking_capture(struct device *device)
{
    REQUIRE(!spoil_where(blocks_on, device), cudaErrorStreamCaptureImplicit,
            "the legacy stream would wait for one that is being captured.");
    return cudaSuccess;
}

static bool is_strict(const struct CUstream_st *stream, const void *unused)
{
    (void)unused;
    return stream->capture->mode != cudaStreamCaptureModeRelaxed &&
           pthread_equal(stream->capture->thread, pthread_self());
}

cudaError_t require_no_strict_capture(void)
{
    REQUIRE(calling_thread.capture_mode == cudaStreamCaptureModeRelaxed || !spoil_where(is_strict, NULL),
            cudaErrorStreamCaptureUnsupported,
            "this thread is capturing a stream, and not with cudaStreamCaptureModeRelaxed.");
    return cudaSuccess;
}
