/* Queues, and the commands in them, each of which is its own event. The runtime decides when they run. */
#ifndef HEDDLE_OPENCL_EVENT_H
#define HEDDLE_OPENCL_EVENT_H

#include <pthread.h>

#include "base/clock.h"
#include "opencl/context.h"
#include "runtime/queue.h"

/* Guards the fields of events and buffers that are marked "locked". */
extern pthread_mutex_t driver_lock;

struct _cl_command_queue {
    struct object object;
    cl_context context;
    cl_device_id device;
    cl_command_queue_properties flags;
    struct properties properties;
    struct heddle_queue commands;
    struct recording *recording; /* if not null, its commands go there and do not run */
    cl_command_queue prev, next; /* locked: the context's */
};

enum moment { QUEUED, SUBMITTED, STARTED, ENDED, MOMENT_COUNT };

struct _cl_event {
    struct object object;
    cl_context context;
    cl_command_queue queue; /* null for a user event */
    cl_command_type type;
    struct work *work; /* null if there is nothing to do */
    cl_ulong times[MOMENT_COUNT];
    struct heddle_event command;

    /* Locked. */
    bool is_set;        /* a user event's status has been set */
    cl_int user_status; /* and this is it */
    struct status_callback *callbacks;
};

cl_event event_create(cl_context context, cl_command_queue queue, cl_command_type type);
cl_event event_of(struct heddle_event *command);

/* Calls the callbacks that the event's status has made due. */
void call_due_callbacks(struct heddle_event *command);

cl_int status_of_outcome(enum heddle_error_code outcome);

#endif
