/* An event names the command that its latest record has put into a stream. */
#include <stdlib.h>

#include "cudart/capture.h"
#include "cudart/streams.h"

struct CUevent_st {
    struct device *device;
    unsigned flags;
    /* Under the lock. */
    struct command *record;     /* or null */
    struct capture_point point; /* if its latest record was captured */
    cudaEvent_t handle;         /* itself, as a key */
    UT_hash_handle hh;
};

static struct CUevent_st *events; /* a hash table, under the lock */

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags)
{
    struct device *device;
    TRY(enter_device(&device));
    REQUIRE_POINTER(event);
    REQUIRE_FLAGS(flags, cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess);
    REQUIRE(!(flags & cudaEventInterprocess) || flags & cudaEventDisableTiming, cudaErrorInvalidValue,
            "cudaEventInterprocess needs cudaEventDisableTiming.");
    struct CUevent_st *made = malloc(sizeof *made);
    REQUIRE_MEMORY(made);
    *made = (struct CUevent_st){device, flags, .handle = made};
    bool is_listed;
    UNDER_LOCK(HASH_ADD_PTR(events, handle, made); is_listed = made->hh.tbl);
    if (!is_listed)
        free(made);
    REQUIRE_MEMORY(is_listed);
    *event = made;
    return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t *event)
{
    return cudaEventCreateWithFlags(event, cudaEventDefault);
}

/* If `record` is not null, it gets a reference to the event's, or null. */
static cudaError_t find_event(cudaEvent_t handle, struct command **record)
{
    struct CUevent_st *found;
    pthread_mutex_lock(&cuda_lock);
    HASH_FIND_PTR(events, &handle, found);
    bool is_captured = found && record && found->point.id;
    if (found && record && !is_captured)
        *record = retain_command(found->record);
    pthread_mutex_unlock(&cuda_lock);
    REQUIRE(found, cudaErrorInvalidResourceHandle, "the event has been destroyed, or never was one.");
    REQUIRE(!is_captured, cudaErrorCapturedEvent, "the event was last recorded in a capture.");
    return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    TRY(find_event(event, NULL));
    UNDER_LOCK(HASH_DEL(events, event); release_command(event->record));
    clear_nodes(&event->point.frontier);
    free(event);
    return cudaSuccess;
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags)
{
    TRY(enter_stream(stream, &stream));
    TRY(find_event(event, NULL));
    REQUIRE_FLAGS(flags, cudaEventRecordExternal);
    REQUIRE(event->device == stream->device, cudaErrorInvalidResourceHandle,
            "the event is of device %d, and the stream of device %d.", event->device->number,
            stream->device->number);
    struct command *record = NULL;
    if (!is_capturing(stream))
        TRY(submit(stream, NULL, NULL, &record));
    else if (flags)
        return capture_node(stream, (struct CUgraphNode_st){cudaGraphNodeTypeEventRecord, .event = event});
    UNDER_LOCK(release_command(event->record); event->record = record; mark_point(stream, &event->point));
    return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    return cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags)
{
    struct command *record;
    TRY(enter_stream(stream, &stream));
    REQUIRE_FLAGS(flags, cudaEventWaitExternal);
    TRY(find_event(event, NULL));
    if (flags && is_capturing(stream))
        return capture_node(stream, (struct CUgraphNode_st){cudaGraphNodeTypeWaitEvent, .event = event});
    cudaError_t result = cudaSuccess;
    pthread_mutex_lock(&cuda_lock);
    if (event->point.id && stream == legacy_stream_of(stream->device))
        result = REFUSAL(cudaErrorStreamCaptureImplicit, "the legacy stream cannot join a capture.");
    else if (event->point.id)
        result = follow_point(stream, &event->point);
    record = retain_command(event->record);
    pthread_mutex_unlock(&cuda_lock);
    if (record && require_uncaptured(stream))
        result = REFUSAL(cudaErrorStreamCaptureIsolation, "the event is from outside the capture.");
    else if (record)
        result = submit(stream, NULL, record, NULL);
    UNDER_LOCK(release_command(record));
    return result;
}

cudaError_t cudaEventQuery(cudaEvent_t event)
{
    struct command *record;
    TRY(find_event(event, &record));
    bool is_ready = !record || has_ended(record);
    UNDER_LOCK(release_command(record));
    TRY(require_healthy(event->device));
    return is_ready ? cudaSuccess : cudaErrorNotReady;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    struct command *record;
    TRY(find_event(event, &record));
    struct device *device = event->device;
    cudaError_t result = record ? await(record) : cudaSuccess;
    UNDER_LOCK(release_command(record));
    return result ? result : require_healthy(device);
}

static cudaError_t time_of(cudaEvent_t event, uint64_t *nanoseconds)
{
    struct command *record;
    TRY(find_event(event, &record));
    bool is_recorded = record, is_ready = record && has_ended(record);
    *nanoseconds = is_ready ? record->ended_at : 0;
    UNDER_LOCK(release_command(record));
    TRY(require_healthy(event->device));
    REQUIRE(is_recorded && !(event->flags & cudaEventDisableTiming), cudaErrorInvalidResourceHandle,
            "the event has not been recorded, or takes no times.");
    return is_ready ? cudaSuccess : cudaErrorNotReady;
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end)
{
    uint64_t started, ended;
    REQUIRE_POINTER(milliseconds);
    TRY(time_of(start, &started));
    TRY(time_of(end, &ended));
    *milliseconds = (float)((double)(int64_t)(ended - started) / 1e6);
    return cudaSuccess;
}
