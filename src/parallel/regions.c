/* Parallel regions and their barriers, on any back end. */
#include <limits.h>
#include <stdalign.h>
#include <stddef.h>
#include <sys/param.h>

#include "base/machine.h"
#include "base/status.h"
#include "parallel/backend.h"
#include "parallel/cpus.h"
#include "parallel/waiting.h"

enum { PATIENCE_NANOSECONDS = 2000000 };

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): what members write has cache lines of its own */
struct region {
    const struct backend *backend;
    heddle_region_body *body;
    void *argument;

    /* Counts all calls of the barrier, and wraps round. A futex. */
    alignas(CACHE_LINES) atomic_int arrivals;
    atomic_int sleepers; /* never less than the members asleep on `arrivals` */
};

struct member {
    struct region *region;
    int thread, threads;
    int depth;                 /* as the back end counts, where the member began */
    unsigned awaited_arrivals; /* by its latest barrier */
};

static _Thread_local struct member *innermost;

static int depth_on(const struct backend *backend)
{
    return backend->depth ? backend->depth() : 0;
}

static void run_member(void *argument, int thread, int threads)
{
    struct region *region = argument;
    struct member member = {region, thread, threads, depth_on(region->backend), 0}, *outer = innermost;
    innermost = &member;
    region->body(region->argument, thread, threads);
    innermost = outer;
}

/* Leaves the numbers alone outside any region. */
static bool locate(const struct backend *backend, int *thread, int *threads)
{
    bool may_be_foreign =
        backend && backend->in_foreign_region && (!innermost || depth_on(backend) > innermost->depth);
    if (may_be_foreign && backend->in_foreign_region(backend, thread, threads))
        return true;
    if (!innermost)
        return false;
    *thread = innermost->thread;
    *threads = innermost->threads;
    return true;
}

static const struct backend *backend_here(void)
{
    return innermost ? innermost->region->backend : backend_current();
}

enum heddle_status heddle_parallel(int threads, heddle_region_body *body, void *argument)
{
    if (threads < 0 || !body)
        return heddle_refuse(HEDDLE_BAD_ARGUMENT, "a region needs a body, and 0 or more threads.");
    const struct backend *backend = backend_here();
    if (!backend)
        return heddle_last_status();
    int team = threads == 1 || locate(backend, &(int){0}, &(int){1}) ? 1 : backend_max_threads(backend);
    if (threads)
        team = MIN(team, threads);
    struct region region;
    region.backend = backend;
    region.body = body;
    region.argument = argument;
    atomic_init(&region.arrivals, 0);
    atomic_init(&region.sleepers, 0);
    if (team == 1)
        run_member(&region, 0, 1);
    else
        backend->run(backend, team, run_member, &region);
    return HEDDLE_OK;
}

int heddle_num_threads(void)
{
    int threads = 1;
    locate(backend_here(), &(int){0}, &threads);
    return threads;
}

int heddle_thread_num(void)
{
    int thread = 0;
    locate(backend_here(), &thread, &(int){1});
    return thread;
}

bool heddle_in_parallel(void)
{
    return locate(backend_here(), &(int){0}, &(int){1});
}

bool heddle_syncable(void)
{
    const struct backend *backend = backend_here();
    return backend && backend->is_syncable;
}

static bool is_complete(const struct member *member, int arrivals)
{
    return (int)((unsigned)arrivals - member->awaited_arrivals) >= 0;
}

/* A sleeper announces itself and then reads the count; the last to arrive counts and then looks for sleepers.
 * Both are sequentially consistent, so at least one of them sees the other. */
static void sleep_at_barrier(const struct member *member)
{
    struct region *region = member->region;
    void (*relieve)(void) = region->backend->relieve;
    atomic_fetch_add_explicit(&region->sleepers, 1, memory_order_seq_cst);
    for (int seen;
         !is_complete(member, seen = atomic_load_explicit(&region->arrivals, memory_order_seq_cst));) {
        /* Once a barrier has been passed, every member has a thread. */
        bool may_lack_threads =
            relieve && member->thread == 0 && member->awaited_arrivals == (unsigned)member->threads;
        const struct timespec patience = {.tv_nsec = PATIENCE_NANOSECONDS};
        if (!futex_wait(&region->arrivals, seen, may_lack_threads ? &patience : NULL) && may_lack_threads &&
            atomic_load_explicit(&region->arrivals, memory_order_relaxed) == seen)
            relieve();
    }
    atomic_fetch_sub_explicit(&region->sleepers, 1, memory_order_relaxed);
}

static void wait_for_team(struct member *member)
{
    struct region *region = member->region;
    member->awaited_arrivals += (unsigned)member->threads;
    unsigned before = (unsigned)atomic_fetch_add_explicit(&region->arrivals, 1, memory_order_seq_cst);
    if (before + 1 == member->awaited_arrivals) {
        if (atomic_load_explicit(&region->sleepers, memory_order_seq_cst))
            futex_wake(&region->arrivals, INT_MAX);
        return;
    }
    uint64_t since = machine_ticks(),
             ticks = member->threads > heddle_usable_cpus() ? CROWDED_SPIN_TICKS : SPIN_TICKS;
    while (!is_complete(member, atomic_load_explicit(&region->arrivals, memory_order_acquire))) {
        if (machine_ticks() - since > ticks) {
            sleep_at_barrier(member);
            return;
        }
        machine_pause();
    }
}

enum heddle_status heddle_barrier(void)
{
    const struct backend *backend = backend_here();
    if (!backend)
        return heddle_last_status();
    if (!backend->is_syncable)
        return heddle_refuse(HEDDLE_UNAVAILABLE,
                             "the back end %s has no barriers, as its tasks need not run at the same time. "
                             "Split the region in two.",
                             backend->name);
    int threads = 1;
    locate(backend, &(int){0}, &threads);
    if (threads > 1 && backend->barrier)
        backend->barrier();
    else if (threads > 1)
        wait_for_team(innermost);
    return HEDDLE_OK;
}
