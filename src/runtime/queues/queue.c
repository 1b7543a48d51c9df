/* What front ends call: submitting commands, and waiting for them. */
#include "runtime/queue.h"

#include "check/check.h"
#include "check/host/commands.h"
#include "runtime/queues/runners.h"

/* A program that submits faster than the device works has to wait, or its commands would fill the memory. */
enum { LONGEST_QUEUE = 4096 };

static uint64_t claims; /* under `graph.lock` */

static void unlock(void)
{
    hand_over_ready();
    pthread_mutex_unlock(&graph.lock);
}

/* Runs a ready command that has this claim, or else sleeps until something has happened. */
static void help_or_sleep(uint64_t claim)
{
    struct heddle_event *event = graph.ready;
    while (event && event->claim != claim)
        event = event->next_ready;
    if (event) {
        run_here(event);
        return;
    }
    int cancellation; /* a cancelled thread would keep the lock */
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    hand_over_ready();
    pthread_cond_wait(&graph.progress, &graph.lock);
    pthread_setcancelstate(cancellation, NULL);
}

static void let_go(struct heddle_event *event, enum heddle_start start, enum heddle_error_code outcome)
{
    chore_list chores = NULL;
    event->start = start;
    if (outcome)
        graph_fail(event, outcome, &chores);
    graph_meet(event, &chores);
    do_chores(chores);
}

/* It waits only for a command that can run, since any other may depend on what this thread does next. */
static void shorten(const struct heddle_queue *queue)
{
    while (queue->length > LONGEST_QUEUE && queue->events->unmet == 0 && !is_inside_command()) {
        queue->events->is_awaited = true;
        queue->events->claim = ++claims;
        help_or_sleep(claims);
    }
}

bool heddle_event_submit(struct heddle_event *event, const struct heddle_submission *submission)
{
    runners_prepare();
    bool is_held = submission->start == HEDDLE_START_ON_CALL;
    pthread_mutex_lock(&graph.lock);
    if (submission->queue && !is_held)
        shorten(submission->queue);
    bool is_added = graph_add(event, submission);
    if (is_added && !is_held) {
        let_go(event, submission->start, event->outcome);
        hand_over_ready();
    }
    pthread_mutex_unlock(&graph.lock);
    return is_added;
}

void heddle_event_let_go(struct heddle_event *event, enum heddle_start start, enum heddle_error_code outcome)
{
    pthread_mutex_lock(&graph.lock);
    let_go(event, start, outcome ? outcome : event->outcome);
    unlock();
}

static bool is_over(const struct heddle_event *event)
{
    return event->operations->retire ? event->state == HEDDLE_EVENT_ENDED : event->has_left;
}

enum heddle_error_code heddle_event_wait(struct heddle_event *event)
{
    pthread_mutex_lock(&graph.lock);
    if (!is_over(event)) {
        uint64_t claim = ++claims;
        graph_claim(event, claim);
        event->is_awaited = true;
        while (!is_over(event))
            help_or_sleep(claim);
    }
    if (check_has_started)
        command_join(event->number);
    enum heddle_error_code outcome = event->outcome;
    if (event->queue && event->queue->unreported == outcome)
        event->queue->unreported = HEDDLE_NO_ERROR;
    unlock();
    return outcome;
}

enum heddle_event_state heddle_event_query(struct heddle_event *event, enum heddle_error_code *outcome)
{
    pthread_mutex_lock(&graph.lock);
    enum heddle_event_state state = event->state;
    *outcome = event->outcome;
    if (check_has_started && state == HEDDLE_EVENT_ENDED)
        command_join(event->number);
    pthread_mutex_unlock(&graph.lock);
    return state;
}

void heddle_event_observe(struct heddle_event *event)
{
    pthread_mutex_lock(&graph.lock);
    event->is_observed = true;
    pthread_mutex_unlock(&graph.lock);
}

/* Whether a later command of its queue waits for it.  */
static bool has_follower(const struct heddle_event *event)
{
    for (const struct heddle_edge *edge = event->dependents; edge; edge = edge->next)
        if (edge->later->queue == event->queue)
            return true;
    return false;
}

void heddle_queue_finish(struct heddle_queue *queue)
{
    pthread_mutex_lock(&graph.lock);
    uint64_t last = graph.submissions, claim = ++claims;
    for (struct heddle_event *event = queue->events; event; event = event->next) {
        graph_claim(event, claim);
        /* Waking this thread for each would cost more than a small kernel does. */
        event->is_awaited |= !has_follower(event);
    }
    while (queue->events && queue->events->number <= last)
        help_or_sleep(claim);
    if (check_has_started)
        command_join_queue(queue);
    unlock();
}

enum heddle_error_code heddle_queue_take_failure(struct heddle_queue *queue)
{
    pthread_mutex_lock(&graph.lock);
    enum heddle_error_code failure = queue->unreported;
    queue->unreported = HEDDLE_NO_ERROR;
    pthread_mutex_unlock(&graph.lock);
    return failure;
}
