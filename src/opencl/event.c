#include "opencl/event.h"

#include <stdlib.h>
#include <utlist.h>

struct status_callback {
    void (*function)(cl_event event, cl_int status, void *data);
    void *data;
    cl_event event;
    cl_int status;
    struct status_callback *prev, *next;
};

pthread_mutex_t driver_lock = PTHREAD_MUTEX_INITIALIZER;

static void destroy_event(void *object)
{
    cl_event event = object;
    struct status_callback *callback, *following;
    DL_FOREACH_SAFE(event->callbacks, callback, following)
    free(callback);
    event->callbacks = NULL;
    /* Nobody can set it now, so the commands that wait for it would never end. */
    if (!event->queue && !event->is_set)
        heddle_event_let_go(&event->command, HEDDLE_START_HERE, HEDDLE_ERROR_OTHER);
    release(event->queue);
    release(event->context);
}

cl_event event_create(cl_context context, cl_command_queue queue, cl_command_type type)
{
    cl_event event = object_create(KIND_EVENT, sizeof *event, destroy_event);
    if (event) {
        event->context = retain(context);
        event->queue = retain(queue);
        event->type = type;
    }
    return event;
}

cl_event event_of(struct heddle_event *command)
{
    return (cl_event)((char *)command - offsetof(struct _cl_event, command));
}

cl_int status_of_outcome(enum heddle_error_code outcome)
{
    switch (outcome) {
    case HEDDLE_NO_ERROR:
        return CL_COMPLETE;
    case HEDDLE_ERROR_PREDECESSOR:
        return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    case HEDDLE_ERROR_HOST_MEMORY:
        return CL_OUT_OF_HOST_MEMORY;
    default:
        return CL_OUT_OF_RESOURCES;
    }
}

static cl_int status_of(cl_event event)
{
    enum heddle_error_code outcome;
    /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): a command that is announced lies in its event */
    enum heddle_event_state state = heddle_event_query(&event->command, &outcome);
    if (state == HEDDLE_EVENT_ENDED)
        return event->queue ? status_of_outcome(outcome) : event->user_status;
    if (state == HEDDLE_EVENT_RUNNING)
        return CL_RUNNING;
    return event->queue ? CL_QUEUED : CL_SUBMITTED;
}

/* A callback may enqueue a command and ask to be called again for that one, without end. So a thread that is
 * inside a callback puts further ones off until it has returned. */
void call_due_callbacks(struct heddle_event *command)
{
    cl_event event = event_of(command);
    cl_int status = status_of(event);
    static _Thread_local struct status_callback *due;
    bool is_nested = due;
    struct status_callback *callback, *following;
    pthread_mutex_lock(&driver_lock);
    DL_FOREACH_SAFE(event->callbacks, callback, following)
    {
        if (status > callback->status)
            continue;
        DL_DELETE(event->callbacks, callback);
        callback->status = status < 0 ? status : callback->status;
        callback->event = retain(event);
        DL_APPEND(due, callback);
    }
    pthread_mutex_unlock(&driver_lock);
    while (!is_nested && (callback = due)) {
        callback->function(callback->event, callback->status, callback->data);
        release(callback->event);
        DL_DELETE(due, callback);
        free(callback);
    }
}

cl_int clSetEventCallback(cl_event event, cl_int status, void (*function)(cl_event, cl_int, void *),
                          void *data)
{
    REQUIRE_EVENT(event);
    REQUIRE(function, CL_INVALID_VALUE, "the callback is null.");
    REQUIRE(status == CL_SUBMITTED || status == CL_RUNNING || status == CL_COMPLETE, CL_INVALID_VALUE,
            "there are no callbacks for the status %d.", status);
    struct status_callback *callback = malloc(sizeof *callback);
    REQUIRE_MEMORY(callback);
    *callback = (struct status_callback){.function = function, .data = data, .status = status};
    /* Another thread may call it at once, and it may release the event. */
    retain(event);
    pthread_mutex_lock(&driver_lock);
    DL_APPEND(event->callbacks, callback);
    pthread_mutex_unlock(&driver_lock);
    heddle_event_observe(&event->command);
    call_due_callbacks(&event->command);
    release(event);
    return CL_SUCCESS;
}

static void retire_user_event(struct heddle_event *command)
{
    if (event_of(command)->is_set)
        release(event_of(command));
}

static cl_int create_user_event(cl_context context, cl_event *result)
{
    REQUIRE_CONTEXT(context);
    *result = event_create(context, NULL, CL_COMMAND_USER);
    REQUIRE_MEMORY(*result);
    static const struct heddle_event_operations operations = {.announce = call_due_callbacks,
                                                              .retire = retire_user_event};
    /* With nothing to wait for, this needs no memory. */
    heddle_event_submit(&(*result)->command,
                        &(struct heddle_submission){&operations, .start = HEDDLE_START_ON_CALL});
    return CL_SUCCESS;
}

cl_event clCreateUserEvent(cl_context context, cl_int *status_place)
{
    cl_event event = NULL;
    cl_int status = create_user_event(context, &event);
    return deliver(event, status, status_place);
}

cl_int clSetUserEventStatus(cl_event event, cl_int status)
{
    REQUIRE_EVENT(event);
    REQUIRE(!event->queue, CL_INVALID_EVENT, "the event belongs to a command.");
    REQUIRE(status <= CL_COMPLETE, CL_INVALID_VALUE, "the status %d is neither CL_COMPLETE nor an error.",
            status);
    pthread_mutex_lock(&driver_lock);
    bool was_set = event->is_set;
    if (!was_set)
        event->user_status = status;
    event->is_set = true;
    pthread_mutex_unlock(&driver_lock);
    REQUIRE(!was_set, CL_INVALID_OPERATION, "the user event's status has been set before.");
    retain(event);
    heddle_event_let_go(&event->command, HEDDLE_START_HERE,
                        status < 0 ? HEDDLE_ERROR_OTHER : HEDDLE_NO_ERROR);
    return CL_SUCCESS;
}

cl_int clWaitForEvents(cl_uint count, const cl_event *events)
{
    REQUIRE(count > 0 && events, CL_INVALID_VALUE, "there are no events to wait for.");
    for (cl_uint i = 0; i < count; i++) {
        REQUIRE_EVENT(events[i]);
        REQUIRE(events[i]->context == events[0]->context, CL_INVALID_CONTEXT, "the events' contexts differ.");
    }
    bool has_failed = false;
    for (cl_uint i = 0; i < count; i++)
        has_failed |= heddle_event_wait(&events[i]->command) != HEDDLE_NO_ERROR;
    REQUIRE(!has_failed, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "an event has ended with an error.");
    return CL_SUCCESS;
}

cl_int clGetEventInfo(cl_event event, cl_event_info name, size_t room, void *value, size_t *bytes)
{
    REQUIRE_EVENT(event);
    struct question question = {room, value, bytes};
    switch (name) {
    case CL_EVENT_COMMAND_QUEUE:
        return ANSWER(question, cl_command_queue, event->queue);
    case CL_EVENT_CONTEXT:
        return ANSWER(question, cl_context, event->context);
    case CL_EVENT_COMMAND_TYPE:
        return ANSWER(question, cl_command_type, event->type);
    case CL_EVENT_COMMAND_EXECUTION_STATUS:
        return ANSWER(question, cl_int, status_of(event));
    case CL_EVENT_REFERENCE_COUNT:
        return ANSWER(question, cl_uint, count_references(event));
    default:
        return refuse_question(name);
    }
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name, size_t room, void *value,
                               size_t *bytes)
{
    REQUIRE_EVENT(event);
    REQUIRE(event->queue && event->queue->flags & CL_QUEUE_PROFILING_ENABLE, CL_PROFILING_INFO_NOT_AVAILABLE,
            "the event is not from a queue with CL_QUEUE_PROFILING_ENABLE.");
    REQUIRE(status_of(event) == CL_COMPLETE, CL_PROFILING_INFO_NOT_AVAILABLE, "the command is not complete.");
    if (name < CL_PROFILING_COMMAND_QUEUED || name > CL_PROFILING_COMMAND_COMPLETE)
        return refuse_question(name);
    enum moment moment = name == CL_PROFILING_COMMAND_COMPLETE ? ENDED : name - CL_PROFILING_COMMAND_QUEUED;
    return ANSWER(((struct question){room, value, bytes}), cl_ulong, event->times[moment]);
}
