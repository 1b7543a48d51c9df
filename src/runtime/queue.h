/* Queues and events: the order of all work that the host does not wait for at once. Each front end puts its
 * own objects around these.
 *
 * A command is ready when all that it waits for has ended. A thread that waits for a command runs it, and
 * those before it, itself, so a launch that is waited for at once costs no change of threads. A ready command
 * that nobody has asked for within a moment goes to one of the runtime's own threads. */
#ifndef HEDDLE_RUNTIME_QUEUE_H
#define HEDDLE_RUNTIME_QUEUE_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

struct heddle_event;

/* None is called under a lock of the runtime's, and any may be null. */
struct heddle_event_operations {
    enum heddle_error_code (*run)(struct heddle_event *event);
    /* The event has changed its state, and heddle_event_observe has asked to hear of that. */
    void (*announce)(struct heddle_event *event);
    /* The runtime will not touch the event or its queue again. */
    void (*retire)(struct heddle_event *event);
};

/* All zero is an empty queue that runs its commands in order. It has to outlast them. */
struct heddle_queue {
    bool is_out_of_order;

    /* The rest is the runtime's, under its lock. */
    struct heddle_event *events;  /* those that have not left it, oldest first */
    struct heddle_event *barrier; /* the newest of them that all later ones wait for */
    size_t length;
    enum heddle_error_code unreported; /* the failure of a command, until a front end takes it */
};

enum heddle_event_state { HEDDLE_EVENT_WAITING, HEDDLE_EVENT_RUNNING, HEDDLE_EVENT_ENDED };

/* How soon a command starts once it is ready. */
enum heddle_start {
    HEDDLE_START_SOON,    /* the caller may well be about to wait for it */
    HEDDLE_START_NOW,     /* on one of the runtime's threads */
    HEDDLE_START_HERE,    /* on the thread that makes it ready, before that call returns */
    HEDDLE_START_ON_CALL, /* not before heddle_event_let_go; the submission then runs nothing at all */
};

/* `later` waits for `earlier`. */
struct heddle_edge {
    struct heddle_event *earlier; /* null once the wait is over */
    struct heddle_event *later;
    bool passes_failure;
    struct heddle_edge *prev, *next; /* among the earlier one's dependents */
};

/* A command, or with nothing to run only a point in the order. All fields are the runtime's, under its lock.
 */
struct heddle_event {
    const struct heddle_event_operations *operations;
    struct heddle_queue *queue; /* may be null */
    uint64_t number;            /* in the order of all submissions */
    enum heddle_event_state state;
    enum heddle_error_code outcome;
    enum heddle_start start;
    bool is_observed, is_awaited;
    bool has_left; /* it has ended, and so has all before it in its queue */

    size_t unmet; /* its edges that still wait, and one for whoever holds it back */
    size_t edge_count;
    struct heddle_edge *edges, inline_edge;
    struct heddle_edge *dependents; /* a list */

    uint64_t claim;                               /* the number of the latest wait that needs it */
    uint64_t ready_since;                         /* by the clock of queues/graph.h */
    struct heddle_event *prev, *next;             /* in its queue */
    struct heddle_event *prev_ready, *next_ready; /* among the ready ones, or a thread's chores */
    struct heddle_event *next_to_claim;
};

struct heddle_submission {
    const struct heddle_event_operations *operations;
    struct heddle_queue *queue;        /* may be null */
    struct heddle_event *const *waits; /* if one of these fails, the event fails at once and does not run */
    size_t wait_count;
    bool follows_all; /* in a queue that is out of order, it waits for all earlier commands */
    bool is_barrier;  /* there, all later commands wait for it */
    enum heddle_start start;
};

/* False, with nothing done, if the host is out of memory. */
HEDDLE_EXPORT bool heddle_event_submit(struct heddle_event *event,
                                       const struct heddle_submission *submission);

/* Once for an event that starts on call. If the outcome is a failure, it ends with that and does not run. */
HEDDLE_EXPORT void heddle_event_let_go(struct heddle_event *event, enum heddle_start start,
                                       enum heddle_error_code outcome);

/* Returns the event's outcome, which then counts as reported. An event with no `retire` is then free. */
HEDDLE_EXPORT enum heddle_error_code heddle_event_wait(struct heddle_event *event);

/* Never waits. The outcome means something once the event has ended. */
HEDDLE_EXPORT enum heddle_event_state heddle_event_query(struct heddle_event *event,
                                                         enum heddle_error_code *outcome);

HEDDLE_EXPORT void heddle_event_observe(struct heddle_event *event);

/* Waits for all that is in the queue now. */
HEDDLE_EXPORT void heddle_queue_finish(struct heddle_queue *queue);

/* The latest failure among the queue's commands that has not been reported, and now is. */
HEDDLE_EXPORT enum heddle_error_code heddle_queue_take_failure(struct heddle_queue *queue);

/* Waits until the runtime's threads have run all that they can of the commands submitted so far. A fork and
 * the end of the process do this by themselves. */
HEDDLE_EXPORT void heddle_queues_drain(void);

#endif
