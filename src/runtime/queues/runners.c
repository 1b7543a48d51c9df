/* One idle thread, the sentry, looks at the ready commands once in each tick, and takes one that has been
 * ready for a whole tick. It goes on ticking while commands keep coming, so that submitting one needs no
 * system call. The other idle threads sleep until a new sentry is needed. */
#include "runtime/queues/runners.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <time.h>

#include "base/clock.h"
#include "base/forks.h"
#include "base/log.h"
#include "base/threads.h"
#include "check/check.h"
#include "check/host/commands.h"

enum {
    /* Each runs one command at a time. Kernels get their parallelism from the pool. */
    MOST_THREADS = 8,
    TICK_NANOSECONDS = 250000,
    /* While others run all the commands, the sentry only disturbs them, so its ticks grow to this. */
    LONGEST_TICK_NANOSECONDS = 2000000,
    /* A program that submits this many in one tick has no other work to overlap, and is about to wait. Such a
     * tick adds 1 to the commands' age. */
    BURST_SUBMISSIONS = 16,
    AGE_OF_TICK = 8,
    AGE_WHEN_DUE = AGE_OF_TICK + 1,
    /* After that a thread ends, since a process whose main has called pthread_exit lasts as long as any. */
    IDLE_NANOSECONDS = 200000000,
};

/* Under `graph.lock`. */
static struct {
    int count, busy;
    int sleeping;
    enum { NO_SENTRY, SENTRY_CALLED, SENTRY_ON_WATCH } sentry;
    pthread_cond_t call;  /* for those that sleep */
    pthread_cond_t alarm; /* for the sentry */
    /* While some threads drain, only commands up to the horizon start, and they start at once. */
    int drainers;
    uint64_t horizon;
} threads;

static _Thread_local bool is_own_thread;
static _Thread_local int commands_entered;

static void *serve(void *unused);

bool is_inside_command(void)
{
    return commands_entered > 0;
}

static bool is_due(const struct heddle_event *event)
{
    return event->start == HEDDLE_START_NOW || threads.drainers > 0 ||
           graph.clock - event->ready_since >= AGE_WHEN_DUE;
}

static struct heddle_event *first_allowed(void)
{
    struct heddle_event *event = graph.ready;
    while (event && threads.drainers > 0 && event->number > threads.horizon)
        event = event->next_ready;
    return event;
}

static bool add_thread(void)
{
    pthread_t handle;
    int failure = start_thread(&handle, "heddle-queue", serve, NULL);
    if (failure) {
        heddle_log("cannot start a thread for the queues: %s", strerror(failure));
        return false;
    }
    pthread_detach(handle);
    threads.count++;
    return true;
}

static void call_sentry(void)
{
    const struct heddle_event *first = first_allowed();
    if (!first)
        return;
    if (threads.sentry == SENTRY_ON_WATCH && is_due(first)) {
        pthread_cond_signal(&threads.alarm);
    } else if (threads.sentry == NO_SENTRY && threads.sleeping > 0) {
        threads.sentry = SENTRY_CALLED;
        pthread_cond_signal(&threads.call);
    } else if (threads.sentry == NO_SENTRY && threads.count < MOST_THREADS && add_thread()) {
        threads.sentry = SENTRY_CALLED;
    }
}

/* A front end's code may take any time, so others have to look after the ready commands meanwhile. */
static void step_out(void)
{
    call_sentry();
    commands_entered++;
    pthread_mutex_unlock(&graph.lock);
}

static void step_in(void)
{
    pthread_mutex_lock(&graph.lock);
    commands_entered--;
}

static __attribute__((noinline)) enum heddle_error_code run_checked(struct heddle_event *event)
{
    struct running_command running;
    command_enter(&running, event->number);
    enum heddle_error_code outcome = event->operations->run(event);
    command_leave(&running);
    return outcome;
}

static void run(struct heddle_event *event, chore_list *chores)
{
    bool announces = event->is_observed && event->operations->announce;
    step_out();
    if (announces)
        event->operations->announce(event);
    enum heddle_error_code outcome = check_has_started ? run_checked(event) : event->operations->run(event);
    step_in();
    graph_end(event, outcome, chores);
}

static void pass_on_end(chore_list *chores)
{
    struct heddle_event *event = graph_do_chore(chores);
    const struct heddle_event_operations *operations = event->operations;
    bool has_left = event->has_left, announces = event->is_observed && operations->announce;
    if (announces || (has_left && operations->retire)) {
        step_out();
        if (announces)
            operations->announce(event);
        if (has_left && operations->retire)
            operations->retire(event);
        step_in();
    }
    if (!has_left)
        graph_meet(event, chores);
}

void do_chores(chore_list chores)
{
    for (struct heddle_event *first; (first = chores);) {
        if (first->state == HEDDLE_EVENT_ENDED) {
            pass_on_end(&chores);
        } else {
            chores = first->next_ready;
            run(first, &chores);
        }
    }
}

void run_here(struct heddle_event *event)
{
    graph_begin(event);
    event->next_ready = NULL;
    do_chores(event);
}

void hand_over_ready(void)
{
    if (graph.has_news && graph.ready)
        pthread_cond_broadcast(&graph.progress);
    graph.has_news = false;
    /* Where the system allows no thread, nothing overlaps. */
    for (call_sentry(); threads.count == 0 && first_allowed(); call_sentry())
        run_here(first_allowed());
}

__attribute__((constructor)) static void make_conditions(void)
{
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&threads.call, &monotonic);
    pthread_cond_init(&threads.alarm, &monotonic);
    pthread_cond_init(&graph.progress, &monotonic);
    pthread_condattr_destroy(&monotonic);
}

/* False if the time has run out. */
static bool wait_until(pthread_cond_t *condition, uint64_t nanoseconds)
{
    struct timespec deadline = {(time_t)(nanoseconds / 1000000000), (long)(nanoseconds % 1000000000)};
    return pthread_cond_timedwait(condition, &graph.lock, &deadline) != ETIMEDOUT;
}

/* Returns a command that is due, or null once a tick has passed with none. */
static struct heddle_event *keep_watch(void)
{
    threads.sentry = SENTRY_ON_WATCH;
    struct heddle_event *first = first_allowed();
    uint64_t idle_tick = TICK_NANOSECONDS;
    for (bool is_quiet = false; first ? !is_due(first) : !is_quiet; first = first_allowed()) {
        uint64_t earlier_submissions = graph.submissions;
        if (!first)
            idle_tick = MIN(2 * idle_tick, LONGEST_TICK_NANOSECONDS);
        if (wait_until(&threads.alarm, nanoseconds_now() + (first ? TICK_NANOSECONDS : idle_tick)))
            continue;
        graph.clock += graph.submissions - earlier_submissions >= BURST_SUBMISSIONS ? 1 : AGE_OF_TICK;
        is_quiet = !graph.is_lively;
        graph.is_lively = false;
    }
    threads.sentry = NO_SENTRY;
    return first;
}

/* False if nobody has called for long. */
static bool sleep_until_called(void)
{
    uint64_t deadline = nanoseconds_now() + IDLE_NANOSECONDS;
    threads.sleeping++;
    while (threads.sentry != SENTRY_CALLED && wait_until(&threads.call, deadline))
        ;
    threads.sleeping--;
    return threads.sentry == SENTRY_CALLED;
}

static void *serve(void *unused)
{
    is_own_thread = true;
    pthread_mutex_lock(&graph.lock);
    while (sleep_until_called()) {
        struct heddle_event *event = keep_watch();
        threads.busy++;
        /* The host has shown that it is busy with other things, so the next ones start at once. */
        for (; event; event = first_allowed())
            run_here(event);
        threads.busy--;
        if (threads.drainers > 0)
            pthread_cond_broadcast(&graph.progress);
    }
    threads.count--;
    is_own_thread = false;
    pthread_mutex_unlock(&graph.lock);
    return unused;
}

static void begin_draining(void)
{
    pthread_mutex_lock(&graph.lock);
    threads.drainers++;
    threads.horizon = graph.submissions;
    /* A callback may exit or fork, and then nobody can wait for it. */
    threads.busy -= is_own_thread;
    for (hand_over_ready(); threads.busy > 0 || first_allowed(); hand_over_ready())
        wait_until(&graph.progress, nanoseconds_now() + TICK_NANOSECONDS);
    pthread_mutex_unlock(&graph.lock);
}

static void end_draining(bool is_child)
{
    pthread_mutex_lock(&graph.lock);
    threads.busy += is_own_thread;
    threads.drainers = is_child ? 0 : threads.drainers - 1;
    call_sentry();
    pthread_mutex_unlock(&graph.lock);
}

void heddle_queues_drain(void)
{
    begin_draining();
    end_draining(false);
}

static void lock_graph(void)
{
    pthread_mutex_lock(&graph.lock);
}

static void unlock_graph(bool is_child)
{
    if (is_child) {
        /* What is ready now was submitted by a thread that the child does not have. */
        while (graph.ready)
            graph_begin(graph.ready);
        threads.count = is_own_thread;
        threads.busy = threads.sleeping = 0;
        threads.sentry = NO_SENTRY;
        /* They still count the parent's waiting threads. */
        make_conditions();
    }
    pthread_mutex_unlock(&graph.lock);
}

static void watch_process(void)
{
    static const struct fork_handler commands = {begin_draining, end_draining},
                                     queues = {lock_graph, unlock_graph};
    forks_watch(FORK_QUEUES, &queues);
    forks_watch(FORK_COMMANDS, &commands);
    if (atexit(heddle_queues_drain) != 0)
        heddle_log("commands that are under way will not be waited for at exit");
}

void runners_prepare(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_process);
}
