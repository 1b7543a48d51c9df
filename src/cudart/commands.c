#include "cudart/commands.h"

#include <stdlib.h>
#include <utlist.h>

#include "base/clock.h"
#include "cudart/capture.h"
#include "runtime/checking.h"

/* As on a GPU, a program that is this far ahead of a stream waits. */
enum { LONGEST_STREAM = 4096, FEW_WAITS = 8 };

static struct CUstream_st legacy_streams[HEDDLE_MAX_CPU_DEVICES];
static struct CUstream_st *busy_streams[HEDDLE_MAX_CPU_DEVICES]; /* lists, under the lock */

__attribute__((constructor)) static void open_legacy_streams(void)
{
    for (int number = 0; number < HEDDLE_MAX_CPU_DEVICES; number++)
        legacy_streams[number] = (struct CUstream_st){&devices[number], .id = number + 1, .references = 1};
}

struct CUstream_st *legacy_stream_of(struct device *device)
{
    return &legacy_streams[device->number];
}

void release_stream(struct CUstream_st *stream)
{
    if (--stream->references == 0)
        free(stream);
}

struct command *retain_command(struct command *command)
{
    if (command)
        command->references++;
    return command;
}

void release_command(struct command *command)
{
    if (!command || --command->references > 0)
        return;
    release_stream(command->stream);
    free(command);
}

/* A failure is the device's, and not passed on from command to command. */
static enum heddle_error_code run(struct heddle_event *event)
{
    struct command *command = (struct command *)event;
    struct work *work = command->work;
    struct device *device = command->stream->device;
    if (!work)
        command->ended_at = nanoseconds_now();
    else if (work->survives_failure || !failure_of(device))
        work->run(work, device);
    drop_work(work);
    return HEDDLE_NO_ERROR;
}

/* Needs the lock. */
static void make_idle(struct CUstream_st *stream)
{
    struct command *last = stream->last;
    stream->last = NULL;
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): it does not know that only the last has no next */
    DL_DELETE(busy_streams[stream->device->number], stream);
    release_command(last);
}

/* For the checker a stream is busy until the host has waited for it, so that no order is lost. */
static void retire(struct heddle_event *event)
{
    struct command *command = (struct command *)event;
    struct CUstream_st *stream = command->stream;
    pthread_mutex_lock(&cuda_lock);
    stream->length--;
    if (stream->last == command && !stream->device->info->checks)
        make_idle(stream);
    release_command(command);
    pthread_mutex_unlock(&cuda_lock);
}

/* The legacy stream and those that are not "non-blocking" wait for each other. Null stands for the whole
 * device. */
static bool follows(const struct CUstream_st *stream, const struct CUstream_st *other)
{
    const struct CUstream_st *legacy = legacy_stream_of(other->device);
    return !stream || stream == other ||
           ((stream == legacy || other == legacy) &&
            !((stream->flags | other->flags) & cudaStreamNonBlocking));
}

static bool enqueue(struct command *command, struct command *after)
{
    static const struct heddle_event_operations operations = {.run = run, .retire = retire};
    struct CUstream_st *stream = command->stream, **busy = &busy_streams[stream->device->number], *other;
    size_t most = 1, count = 0;
    DL_FOREACH (*busy, other)
        most++;
    struct heddle_event *few[FEW_WAITS],
        **waits = most <= FEW_WAITS ? few : (struct heddle_event **)calloc(most, sizeof *waits);
    if (!waits)
        return false;
    DL_FOREACH (*busy, other)
        if (other != stream && follows(stream, other))
            waits[count++] = &other->last->event;
    if (after)
        waits[count++] = &after->event;
    bool is_queued = heddle_event_submit(&command->event,
                                         &(struct heddle_submission){&operations, &stream->queue, waits,
                                                                     count, .start = HEDDLE_START_ON_CALL});
    if (waits != few)
        free((void *)waits);
    if (!is_queued)
        return false;
    if (!stream->last)
        DL_APPEND(*busy, stream);
    stream->references++;
    release_command(stream->last);
    stream->last = retain_command(command);
    stream->length++;
    return true;
}

/* The checker and the profile look for the program's call on the stack. */
static enum heddle_start start_of(const struct work *work, const struct device *device)
{
    if (work && work->start == HEDDLE_START_NOW)
        return HEDDLE_START_NOW;
    return !work || device->info->checks || heddle_is_profiling() ? HEDDLE_START_HERE : work->start;
}

static cudaError_t require_outside_host_function(void)
{
    REQUIRE(!calling_thread.is_in_host_function, cudaErrorNotPermitted,
            "a host function may not use streams.");
    return cudaSuccess;
}

cudaError_t submit(struct CUstream_st *stream, struct work *work, struct command *after,
                   struct command **command)
{
    if (command)
        *command = NULL;
    if (is_capturing(stream))
        return capture_node(stream, (struct CUgraphNode_st){
                                        .type = work ? work->type : cudaGraphNodeTypeEmpty, .work = work});
    cudaError_t refusal = require_outside_host_function();
    if (!refusal && stream == legacy_stream_of(stream->device))
        refusal = require_no_blocking_capture(stream->device);
    struct command *made = refusal ? NULL : malloc(sizeof *made);
    enum heddle_start start = start_of(work, stream->device);
    bool is_queued = false, is_far_ahead = false;
    if (made) {
        *made = (struct command){.references = command ? 2 : 1, .stream = stream, .work = work};
        pthread_mutex_lock(&cuda_lock);
        is_queued = enqueue(made, after);
        is_far_ahead = stream->length > LONGEST_STREAM;
        pthread_mutex_unlock(&cuda_lock);
    }
    if (!is_queued) {
        drop_work(work);
        free(made);
        return refusal ? refusal : REFUSAL(cudaErrorMemoryAllocation, "the host has run out of memory.");
    }
    if (command)
        *command = made;
    heddle_event_let_go(&made->event, start, HEDDLE_NO_ERROR);
    return is_far_ahead ? finish_stream(stream) : cudaSuccess;
}

bool has_ended(struct command *command)
{
    enum heddle_error_code outcome;
    return heddle_event_query(&command->event, &outcome) == HEDDLE_EVENT_ENDED;
}

cudaError_t await(struct command *command)
{
    TRY(require_outside_host_function());
    heddle_event_wait(&command->event);
    return cudaSuccess;
}

cudaError_t submit_and_wait(struct CUstream_st *stream, struct work *work)
{
    struct command *command;
    cudaError_t refusal = require_uncaptured(stream);
    if (refusal) {
        drop_work(work);
        return refusal;
    }
    TRY(submit(stream, work, NULL, &command));
    if (!command)
        return cudaSuccess;
    await(command);
    UNDER_LOCK(release_command(command));
    return require_healthy(stream->device);
}

/* Whether a wait for `stream` includes `other`. */
static bool includes(const struct CUstream_st *stream, const struct CUstream_st *other)
{
    return stream && stream != legacy_stream_of(stream->device) ? stream == other : follows(stream, other);
}

bool is_stream_idle(struct CUstream_st *stream)
{
    bool is_idle = true;
    struct CUstream_st *other;
    pthread_mutex_lock(&cuda_lock);
    DL_FOREACH (busy_streams[stream->device->number], other)
        is_idle = is_idle && (!includes(stream, other) || has_ended(other->last));
    pthread_mutex_unlock(&cuda_lock);
    return is_idle;
}

/* It takes the last commands first, since other threads may keep the streams busy for ever. */
static cudaError_t finish(struct device *device, struct CUstream_st *stream)
{
    TRY(require_outside_host_function());
    struct CUstream_st *other;
    size_t most = 0, count = 0;
    pthread_mutex_lock(&cuda_lock);
    DL_FOREACH (busy_streams[device->number], other)
        most++;
    struct command *few[FEW_WAITS],
        **lasts = most <= FEW_WAITS ? few : (struct command **)calloc(most, sizeof *lasts);
    DL_FOREACH (busy_streams[device->number], other)
        if (lasts && includes(stream, other))
            lasts[count++] = retain_command(other->last);
    pthread_mutex_unlock(&cuda_lock);
    REQUIRE_MEMORY(lasts);
    for (size_t i = 0; i < count; i++) {
        await(lasts[i]);
        pthread_mutex_lock(&cuda_lock);
        if (lasts[i]->stream->last == lasts[i])
            make_idle(lasts[i]->stream);
        release_command(lasts[i]);
        pthread_mutex_unlock(&cuda_lock);
    }
    if (lasts != few)
        free((void *)lasts);
    return cudaSuccess;
}

cudaError_t finish_stream(struct CUstream_st *stream)
{
    return finish(stream->device, stream);
}

cudaError_t finish_device(struct device *device)
{
    return finish(device, NULL);
}
