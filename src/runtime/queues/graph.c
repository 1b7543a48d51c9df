#include "runtime/queues/graph.h"

#include <stdlib.h>
#include <utlist.h>

#include "check/check.h"
#include "check/host/commands.h"

struct command_graph graph = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void add_edge(struct heddle_event *event, struct heddle_event *earlier, bool passes_failure)
{
    if (!earlier || earlier->has_left)
        return;
    struct heddle_edge *edge = &event->edges[event->edge_count++];
    /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): the submission has counted its edges */
    *edge = (struct heddle_edge){earlier, event, .passes_failure = passes_failure};
    DL_APPEND(earlier->dependents, edge);
    event->unmet++;
}

static void join_queue(struct heddle_event *event, const struct heddle_submission *submission)
{
    struct heddle_queue *queue = event->queue;
    if (queue->is_out_of_order && submission->follows_all)
        for (struct heddle_event *earlier = queue->events; earlier; earlier = earlier->next)
            add_edge(event, earlier, false);
    else
        add_edge(event, queue->barrier, false);
    DL_APPEND(queue->events, event);
    queue->length++;
    if (submission->is_barrier || !queue->is_out_of_order)
        queue->barrier = event;
}

static void tell_checker(const struct heddle_event *event, const struct heddle_submission *submission)
{
    const struct heddle_queue *queue = event->queue;
    bool is_in_order = queue && !queue->is_out_of_order;
    for (size_t i = 0; i < submission->wait_count; i++)
        command_follow(submission->waits[i]->number);
    command_submit(event->number, (struct command_place){queue, is_in_order || submission->follows_all,
                                                         is_in_order || submission->is_barrier});
}

bool graph_add(struct heddle_event *event, const struct heddle_submission *submission)
{
    struct heddle_queue *queue = submission->queue;
    size_t most_edges = submission->wait_count;
    if (queue)
        most_edges +=
            queue->is_out_of_order && submission->follows_all ? queue->length : queue->barrier != NULL;
    *event = (struct heddle_event){
        .operations = submission->operations,
        .queue = queue,
        .number = ++graph.submissions,
        .unmet = 1,
        .edges = most_edges > 1 ? calloc(most_edges, sizeof *event->edges) : &event->inline_edge,
    };
    if (!event->edges)
        return false;
    for (size_t i = 0; i < submission->wait_count; i++) {
        struct heddle_event *earlier = submission->waits[i];
        if (earlier->state != HEDDLE_EVENT_ENDED)
            add_edge(event, earlier, true);
        else if (earlier->outcome)
            event->outcome = HEDDLE_ERROR_PREDECESSOR;
    }
    if (queue)
        join_queue(event, submission);
    if (check_has_started)
        tell_checker(event, submission);
    return true;
}

static void wake_waiters(const struct heddle_event *event)
{
    if (event->is_awaited)
        pthread_cond_broadcast(&graph.progress);
}

void graph_end(struct heddle_event *event, enum heddle_error_code outcome, chore_list *chores)
{
    event->state = HEDDLE_EVENT_ENDED;
    event->outcome = outcome;
    if (outcome && outcome != HEDDLE_ERROR_PREDECESSOR && event->queue)
        event->queue->unreported = outcome;
    LL_PREPEND2(*chores, event, next_ready);
    wake_waiters(event);
}

void graph_fail(struct heddle_event *event, enum heddle_error_code outcome, chore_list *chores)
{
    if (event->state == HEDDLE_EVENT_ENDED)
        return;
    /* So that it is on no other list until this chore is done. */
    event->unmet++;
    graph_end(event, outcome, chores);
}

void graph_meet(struct heddle_event *event, chore_list *chores)
{
    if (--event->unmet > 0)
        return;
    if (event->state == HEDDLE_EVENT_ENDED || !event->operations->run) {
        graph_end(event, event->outcome, chores);
        return;
    }
    if (event->start == HEDDLE_START_HERE) {
        event->state = HEDDLE_EVENT_RUNNING;
        LL_PREPEND2(*chores, event, next_ready);
        return;
    }
    event->ready_since = graph.clock;
    graph.is_lively = true;
    graph.has_news |= event->claim != 0;
    DL_APPEND2(graph.ready, event, prev_ready, next_ready);
}

void graph_begin(struct heddle_event *event)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): it does not know that only the last has no next */
    DL_DELETE2(graph.ready, event, prev_ready, next_ready);
    event->state = HEDDLE_EVENT_RUNNING;
}

static void remove_edge(struct heddle_edge *edge, chore_list *chores)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): as above */
    DL_DELETE(edge->earlier->dependents, edge);
    edge->earlier = NULL;
    graph_meet(edge->later, chores);
}

static void leave(struct heddle_event *event, chore_list *chores)
{
    while (event->dependents)
        remove_edge(event->dependents, chores);
    struct heddle_queue *queue = event->queue;
    if (queue) {
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): as above */
        DL_DELETE(queue->events, event);
        queue->length--;
        if (queue->barrier == event)
            queue->barrier = NULL;
    }
    if (event->edges != &event->inline_edge)
        free(event->edges);
    event->edge_count = 0;
    event->has_left = true;
    wake_waiters(event);
}

/* An event that fails early stays in its queue until those before it have left, so that the order holds for
 * those after it. */
struct heddle_event *graph_do_chore(chore_list *chores)
{
    struct heddle_event *event = *chores;
    *chores = event->next_ready;
    for (struct heddle_edge *edge = event->dependents; event->outcome && edge; edge = edge->next)
        if (edge->passes_failure)
            graph_fail(edge->later, HEDDLE_ERROR_PREDECESSOR, chores);
    if (event->unmet == 0)
        leave(event, chores);
    for (struct heddle_edge *edge = event->edges; edge < event->edges + event->edge_count; edge++)
        if (edge->earlier && edge->passes_failure) {
            /* A thread that waits for the queue has counted on this event to leave after that one. */
            edge->earlier->is_awaited = true;
            remove_edge(edge, chores);
        }
    return event;
}

void graph_claim(struct heddle_event *event, uint64_t claim)
{
    event->claim = claim;
    event->next_to_claim = NULL;
    for (struct heddle_event *unvisited = event; unvisited;) {
        const struct heddle_event *later = unvisited;
        unvisited = later->next_to_claim;
        for (size_t i = 0; i < later->edge_count; i++) {
            struct heddle_event *earlier = later->edges[i].earlier;
            if (earlier && earlier->claim != claim) {
                earlier->claim = claim;
                LL_PREPEND2(unvisited, earlier, next_to_claim);
            }
        }
    }
}
