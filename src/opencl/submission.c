/* The runtime holds a reference to a command's event until it retires it. */
#include "opencl/submission.h"

#include <stdlib.h>
#include <sys/param.h>

#include "base/clock.h"
#include "opencl/platform.h"

enum { INLINE_WAITS = 8 };

cl_int check_submission(const struct submission *submission)
{
    REQUIRE_QUEUE(submission->queue);
    REQUIRE(!submission->wait_count == !submission->wait_list, CL_INVALID_EVENT_WAIT_LIST,
            "the wait list and its length disagree.");
    for (cl_uint i = 0; i < submission->wait_count; i++) {
        cl_event event = submission->wait_list[i];
        REQUIRE_OBJECT(event, KIND_EVENT, CL_INVALID_EVENT_WAIT_LIST, "event");
        REQUIRE(event->context == submission->queue->context, CL_INVALID_CONTEXT,
                "event %u of the wait list is of another context than the queue.", i);
    }
    return CL_SUCCESS;
}

static void note_time(cl_event event, enum moment moment)
{
    if (event->queue->flags & CL_QUEUE_PROFILING_ENABLE)
        event->times[moment] = nanoseconds_now();
}

void free_work(struct work *work)
{
    free(work && work->spare ? atomic_exchange_explicit(work->spare, work, memory_order_acq_rel) : work);
}

static void hold_objects(const struct work *work)
{
    for (size_t i = 0; work && i < work->object_count; i++)
        retain(work->objects[i]);
}

static void let_go(struct work *work)
{
    if (!work)
        return;
    void *first = work->object_count ? work->objects[0] : NULL;
    for (size_t i = 1; i < work->object_count; i++)
        release(work->objects[i]);
    free_work(work);
    release(first);
}

static void drop_work(cl_event event)
{
    struct work *work = event->work;
    event->work = NULL;
    let_go(work);
}

static cl_int record(struct recording *recording, struct work *work)
{
    hold_objects(work);
    pthread_mutex_lock(&driver_lock);
    struct work **works = recording->works;
    if (powerof2(recording->count))
        works = (struct work **)reallocarray((void *)works, 2 * (size_t)recording->count + 1, sizeof *works);
    if (works) {
        recording->works = works;
        works[recording->count++] = work;
    }
    pthread_mutex_unlock(&driver_lock);
    if (!works)
        let_go(work);
    REQUIRE_MEMORY(works);
    return CL_SUCCESS;
}

void recording_free(struct recording *recording)
{
    for (cl_uint i = 0; i < recording->count; i++)
        let_go(recording->works[i]);
    free((void *)recording->works);
}

static enum heddle_error_code run(struct heddle_event *command)
{
    cl_event event = event_of(command);
    struct heddle_error error;
    note_time(event, STARTED);
    bool has_run = !event->work || !event->work->run || event->work->run(event->work, &error);
    note_time(event, ENDED);
    if (!has_run)
        context_report(event->context, error.message);
    /* Before the command is complete, so that a program that has waited sees its objects go. */
    drop_work(event);
    return has_run ? HEDDLE_NO_ERROR : error.code;
}

static void retire(struct heddle_event *command)
{
    drop_work(event_of(command));
    release(event_of(command));
}

static enum heddle_start start_of(const struct submission *submission, const struct work *work)
{
    const struct heddle_device_info *device = device_limits();
    /* The checker and the profile look for the program's call on the stack. */
    if (submission->blocks || !work || !work->run || device->checks || heddle_is_profiling())
        return HEDDLE_START_HERE;
    if (device->has_own_cores)
        return HEDDLE_START_NOW;
    /* On the CPU a transfer is bound by the memory that the host uses too, so an overlap would gain little.
     */
    return work->is_kernel ? HEDDLE_START_SOON : HEDDLE_START_HERE;
}

static bool put_in_queue(cl_event event, const struct submission *submission)
{
    static const struct heddle_event_operations operations = {run, call_due_callbacks, retire};
    struct heddle_event *inline_waits[INLINE_WAITS], **waits = inline_waits;
    if (submission->wait_count > INLINE_WAITS)
        waits = (struct heddle_event **)calloc(submission->wait_count, sizeof *waits);
    for (cl_uint i = 0; waits && i < submission->wait_count; i++)
        waits[i] = &submission->wait_list[i]->command;
    bool is_barrier = submission->type == CL_COMMAND_BARRIER;
    const struct heddle_submission order = {
        .operations = &operations,
        .queue = &submission->queue->commands,
        .waits = waits,
        .wait_count = submission->wait_count,
        .follows_all = (is_barrier || submission->type == CL_COMMAND_MARKER) && submission->wait_count == 0,
        .is_barrier = is_barrier,
        .start = start_of(submission, event->work),
    };
    retain(event);
    bool is_queued = waits && heddle_event_submit(&event->command, &order);
    if (!is_queued)
        retire(&event->command);
    if (waits != inline_waits)
        free((void *)waits);
    return is_queued;
}

/* Data that a blocking read brings back is of no use if a kernel before it has failed. */
static cl_int await(cl_event event)
{
    enum heddle_error_code outcome = heddle_event_wait(&event->command);
    REQUIRE(outcome != HEDDLE_ERROR_PREDECESSOR, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
            "an event of the wait list has failed.");
    return status_of_outcome(outcome ? outcome : heddle_queue_take_failure(&event->queue->commands));
}

cl_int submit(const struct submission *submission, struct work *work)
{
    if (submission->queue->recording)
        return record(submission->queue->recording, work);
    cl_event event = event_create(submission->queue->context, submission->queue, submission->type);
    if (!event)
        free_work(work);
    REQUIRE_MEMORY(event);
    hold_objects(work);
    event->work = work;
    note_time(event, QUEUED);
    event->times[SUBMITTED] = event->times[QUEUED];
    cl_int status = put_in_queue(event, submission)
                        ? CL_SUCCESS
                        : REFUSAL(CL_OUT_OF_HOST_MEMORY, "the host has run out of memory.");
    if (status == CL_SUCCESS && submission->blocks)
        status = await(event);
    if (status == CL_SUCCESS && submission->event_place)
        *submission->event_place = event;
    else
        release(event);
    return status;
}

cl_int submit_nothing(struct submission submission)
{
    TRY(check_submission(&submission));
    return submit(&submission, NULL);
}
