/* What waits for what. All functions here are called with `graph.lock`. */
#ifndef HEDDLE_RUNTIME_QUEUES_GRAPH_H
#define HEDDLE_RUNTIME_QUEUES_GRAPH_H

#include <pthread.h>

#include "runtime/queue.h"

extern struct command_graph {
    pthread_mutex_t lock;
    pthread_cond_t progress;    /* an awaited event has ended or left, or a claimed one may be ready */
    struct heddle_event *ready; /* a list, in the order in which they got ready */
    uint64_t submissions;
    uint64_t clock; /* by which ready commands age; runners.c advances it in ticks */
    bool has_news;  /* a claimed command has got ready, and the waiters have not been told */
    bool is_lively; /* a command has got ready in this tick */
} graph;

/* Events that a thread has to see through: those that have ended, and those that it is to run. It is a list.
 */
typedef struct heddle_event *chore_list;

/* Leaves the event held back. False, with nothing done, if the host is out of memory. */
bool graph_add(struct heddle_event *event, const struct heddle_submission *submission);

/* Takes one off the event's unmet count. */
void graph_meet(struct heddle_event *event, chore_list *chores);

/* Ends an event that has not started, without waiting for those before it. */
void graph_fail(struct heddle_event *event, enum heddle_error_code outcome, chore_list *chores);

/* A ready event starts to run, and then ends. */
void graph_begin(struct heddle_event *event);
void graph_end(struct heddle_event *event, enum heddle_error_code outcome, chore_list *chores);

/* Passes on the end of the first chore, which has ended, and returns it. If it has not left, it is held back
 * once more. */
struct heddle_event *graph_do_chore(chore_list *chores);

/* Marks the event and all that it waits for. */
void graph_claim(struct heddle_event *event, uint64_t claim);

#endif
