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

static void destroy_event(void *object)
{
    cl_event event = object;
    /* A user event may be released without ever being set. */
    struct status_callback *callback, *following;
    DL_FOREACH_SAFE(event->callbacks, callback, following)
    free(callback);
    free(event->dependences);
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
        event->status = queue ? CL_QUEUED : CL_SUBMITTED;
    }
    return event;
}

/* A callback may enqueue a command and ask to be called again for that one, without end. So a thread that is
 * inside a callback puts further ones off until it has returned. */
void call_due_callbacks(cl_event event)
{
    static _Thread_local struct status_callback *due;
    bool is_nested = due;
    struct status_callback *callback, *following;
    pthread_mutex_lock(&schedule_lock);
    DL_FOREACH_SAFE(event->callbacks, callback, following)
    {
        if (event->status > callback->status)
            continue;
        DL_DELETE(event->callbacks, callback);
        callback->status = event->status < 0 ? event->status : callback->status;
        callback->event = retain(event);
        DL_APPEND(due, callback);
    }
    pthread_mutex_unlock(&schedule_lock);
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
    pthread_mutex_lock(&schedule_lock);
    DL_APPEND(event->callbacks, callback);
    pthread_mutex_unlock(&schedule_lock);
    call_due_callbacks(event);
    release(event);
    return CL_SUCCESS;
}

static cl_int create_user_event(cl_context context, cl_event *result)
{
    REQUIRE_CONTEXT(context);
    *result = event_create(context, NULL, CL_COMMAND_USER);
    REQUIRE_MEMORY(*result);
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
    pthread_mutex_lock(&schedule_lock);
    bool was_settled = event->is_settled;
    event->is_settled = true;
    pthread_mutex_unlock(&schedule_lock);
    REQUIRE(!was_settled, CL_INVALID_OPERATION, "the user event's status has been set before.");
    settle(event, status);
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
        has_failed |= wait_for(events[i]) < 0;
    REQUIRE(!has_failed, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "an event has ended with an error.");
    return CL_SUCCESS;
}

static cl_int status_of(cl_event event)
{
    pthread_mutex_lock(&schedule_lock);
    cl_int status = event->status;
    pthread_mutex_unlock(&schedule_lock);
    return status;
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
