#include "cudart/streams.h"

#include <stdlib.h>
#include <sys/param.h>

#include "cudart/capture.h"
#include "runtime/checking.h"

/* Priorities are kept, and change nothing. */
enum { GREATEST_PRIORITY = -5 };

static struct CUstream_st *streams; /* a hash table, under the lock */

static cudaError_t create_stream(struct device *device, unsigned flags, int priority, cudaStream_t *handle)
{
    static uint64_t last_id = HEDDLE_MAX_CPU_DEVICES;
    struct CUstream_st *stream = malloc(sizeof *stream);
    REQUIRE_MEMORY(stream);
    pthread_mutex_lock(&cuda_lock);
    *stream = (struct CUstream_st){device, flags, priority, ++last_id, .references = 1, .handle = stream};
    HASH_ADD_PTR(streams, handle, stream);
    bool is_listed = stream->hh.tbl;
    pthread_mutex_unlock(&cuda_lock);
    if (!is_listed)
        free(stream);
    REQUIRE_MEMORY(is_listed);
    heddle_check_expect_overlap();
    *handle = stream;
    return cudaSuccess;
}

/* Its commands still run. */
cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    struct CUstream_st *found;
    pthread_mutex_lock(&cuda_lock);
    HASH_FIND_PTR(streams, &stream, found);
    bool is_known = found;
    cudaGraph_t unfinished = found ? leave_capture(found) : NULL;
    if (found) {
        HASH_DEL(streams, found);
        release_stream(found);
    }
    pthread_mutex_unlock(&cuda_lock);
    if (unfinished)
        free_graph(unfinished);
    REQUIRE(is_known, cudaErrorInvalidResourceHandle, "the stream is a default one, or has been destroyed.");
    return cudaSuccess;
}

static _Thread_local cudaStream_t own_streams[HEDDLE_MAX_CPU_DEVICES];
static pthread_key_t thread_end;

static void destroy_own_streams(void *unused)
{
    (void)unused;
    for (int number = 0; number < HEDDLE_MAX_CPU_DEVICES; number++) {
        if (own_streams[number])
            cudaStreamDestroy(own_streams[number]);
        own_streams[number] = NULL;
    }
}

__attribute__((constructor)) static void watch_thread_ends(void)
{
    pthread_key_create(&thread_end, destroy_own_streams);
}

static cudaError_t find_default_stream(bool is_own, struct CUstream_st **stream)
{
    struct device *device;
    TRY(find_device(calling_thread.device, &device));
    if (is_own && !own_streams[device->number]) {
        TRY(create_stream(device, cudaStreamDefault, 0, &own_streams[device->number]));
        pthread_setspecific(thread_end, (void *)own_streams);
    }
    *stream = is_own ? own_streams[device->number] : legacy_stream_of(device);
    return cudaSuccess;
}

cudaError_t enter_stream(cudaStream_t handle, struct CUstream_st **stream)
{
    if (!handle || handle == cudaStreamLegacy || handle == cudaStreamPerThread)
        TRY(find_default_stream(
            handle ? handle == cudaStreamPerThread : calling_thread.has_own_default_stream, stream));
    else
        UNDER_LOCK(HASH_FIND_PTR(streams, &handle, *stream));
    REQUIRE(*stream, cudaErrorInvalidResourceHandle, "the stream has been destroyed, or never was one.");
    return require_healthy((*stream)->device);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority)
{
    struct device *device;
    TRY(enter_device(&device));
    REQUIRE_POINTER(stream);
    REQUIRE_FLAGS(flags, cudaStreamNonBlocking);
    return create_stream(device, flags, MAX(MIN(priority, 0), GREATEST_PRIORITY), stream);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags)
{
    return cudaStreamCreateWithPriority(stream, flags, 0);
}

cudaError_t cudaStreamCreate(cudaStream_t *stream)
{
    return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest)
{
    if (least)
        *least = 0;
    if (greatest)
        *greatest = GREATEST_PRIORITY;
    return cudaSuccess;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares `answer` */
#define STREAM_QUERY(function, type, answer, value)         \
    cudaError_t function(cudaStream_t stream, type *answer) \
    {                                                       \
        TRY(enter_stream(stream, &stream));                 \
        REQUIRE_POINTER(answer);                            \
        *(answer) = value;                                  \
        return cudaSuccess;                                 \
    }

STREAM_QUERY(cudaStreamGetFlags, unsigned, flags, stream->flags)
STREAM_QUERY(cudaStreamGetPriority, int, priority, stream->priority)
STREAM_QUERY(cudaStreamGetDevice, int, number, stream->device->number)
STREAM_QUERY(cudaStreamGetId, unsigned long long, id, stream->id)
/* NOLINTEND(bugprone-macro-parentheses) */

/* All are hints for a GPU's cache or scheduler. */
cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID attribute,
                                   const cudaStreamAttrValue *value)
{
    TRY(enter_stream(stream, &stream));
    REQUIRE_POINTER(value);
    REQUIRE(attribute == cudaLaunchAttributeAccessPolicyWindow || attribute == cudaLaunchAttributePriority,
            cudaErrorInvalidValue, "a stream has no attribute %d.", attribute);
    return cudaSuccess;
}

/* Work that is not ready is no error, and so does not become the last one. */
cudaError_t cudaStreamQuery(cudaStream_t stream)
{
    TRY(enter_stream(stream, &stream));
    TRY(require_uncaptured(stream));
    return is_stream_idle(stream) ? require_healthy(stream->device) : cudaErrorNotReady;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    TRY(enter_stream(stream, &stream));
    struct device *device = stream->device;
    TRY(require_uncaptured(stream));
    TRY(finish_stream(stream));
    return require_healthy(device);
}

static void call_host(struct work *work, struct device *device)
{
    const struct host_call *call = (struct host_call *)work;
    struct calling_thread before = calling_thread;
    calling_thread.is_in_host_function = true;
    /* It may tell the program's other threads. */
    heddle_check_join(0);
    if (call->function)
        call->function(call->argument);
    else
        call->callback(call->handle, failure_of(device), call->argument);
    calling_thread = before;
}

void describe_host_call(const struct work *work, struct cudaHostNodeParams *parameters)
{
    const struct host_call *call = (const struct host_call *)work;
    *parameters = (struct cudaHostNodeParams){call->function, call->argument};
}

/* It may wait for what the program does next, so it must not run inside this call. */
static cudaError_t submit_host_call(struct host_call call)
{
    struct CUstream_st *stream;
    TRY(enter_stream(call.handle, &stream));
    REQUIRE(call.function || call.callback, cudaErrorInvalidValue, "the function is null.");
    if (call.callback)
        TRY(require_uncaptured(stream));
    struct host_call *copy = malloc(sizeof *copy);
    REQUIRE_MEMORY(copy);
    *copy = call;
    copy->work = (struct work){call_host, .type = cudaGraphNodeTypeHost, .start = HEDDLE_START_NOW,
                               .survives_failure = call.callback};
    return submit(stream, &copy->work, NULL, NULL);
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *argument)
{
    return submit_host_call((struct host_call){.function = function, .handle = stream, .argument = argument});
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void *argument,
                                  unsigned flags)
{
    REQUIRE_FLAGS(flags, 0);
    return submit_host_call((struct host_call){.callback = callback, .handle = stream, .argument = argument});
}
