/* Queues, and the commands in them, each of which is its own event.
 *
 * The driver has no thread of its own. A command runs on the thread that makes it ready: mostly the one that
 * enqueues it, before that call returns. Where the device is this CPU, waiting for another thread would gain
 * nothing. A GPU overlaps the commands of different threads. */
#ifndef HEDDLE_OPENCL_EVENT_H
#define HEDDLE_OPENCL_EVENT_H

#include <pthread.h>

#include "base/clock.h"
#include "opencl/context.h"

/* Guards the fields that are marked "locked", in all queues and events. */
extern pthread_mutex_t schedule_lock;
extern pthread_cond_t some_event_ended;

struct _cl_command_queue {
    struct object object;
    cl_context context;
    cl_command_queue_properties flags;
    struct properties properties;
    /* Locked. */
    cl_event unfinished; /* a list, oldest first */
    cl_event barrier;    /* the newest unfinished command that all later ones wait for */
    uint64_t commands_so_far;
    cl_int unreported_failure;
};

/* The start of what a command has to do, which is one allocation from malloc. */
struct work {
    cl_int (*run)(struct work *work, struct heddle_error *error); /* or null */
    void **objects; /* to keep alive until it has run; at least one, and some may be null */
    size_t object_count;
    /* If not null, a place in the first object where the allocation may wait to be used again. */
    struct work *_Atomic *spare;
};

enum moment { QUEUED, SUBMITTED, STARTED, ENDED, MOMENT_COUNT };

struct _cl_event {
    struct object object;
    cl_context context;
    cl_command_queue queue; /* null for a user event */
    cl_command_type type;
    struct work *work; /* null if there is nothing to do */
    cl_ulong times[MOMENT_COUNT];
    /* Locked. */
    cl_int status;
    uint64_t number; /* in its queue */
    size_t unmet;    /* the events that it still waits for */
    bool is_doomed;  /* one of its wait list has failed */
    bool is_settled; /* a user event's status has been set */
    bool is_watched; /* its enqueuer will report a failure */
    struct dependence *dependents;
    struct dependence *dependences; /* an array, whose elements are on other events' lists */
    struct status_callback *callbacks;
    cl_event prev, next; /* among the unfinished */
    cl_event next_ready;
};

/* The arguments that all clEnqueue calls share. */
struct submission {
    cl_command_queue queue;
    cl_command_type type;
    cl_uint wait_count;
    const cl_event *wait_list;
    cl_event *event_place;
    bool blocks;
};

cl_event event_create(cl_context context, cl_command_queue queue, cl_command_type type);
/* Calls, unlocked, the callbacks that the event's status has made due. */
void call_due_callbacks(cl_event event);

/* schedule.c */
cl_int check_submission(const struct submission *submission);
/* For a submission that has been checked. It frees the work, come what may. */
cl_int submit(const struct submission *submission, struct work *work);
/* Ends a user event, and runs what waited for it. */
void settle(cl_event event, cl_int status);
/* Returns its final status. */
cl_int wait_for(cl_event event);

#endif
