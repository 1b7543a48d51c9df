/* A caller posts its job in one of the pool's slots, and any idle thread claims members from it. No member
 * belongs to a particular worker, so one that is asleep, or has lost its CPU while idle, delays nobody. */
#include "parallel/pool.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <utlist.h>

#include "base/bounds.h"
#include "base/forks.h"
#include "base/log.h"
#include "base/machine.h"
#include "base/threads.h"
#include "parallel/cpus.h"
#include "parallel/waiting.h"

enum {
    SLOT_COUNT = 64,
    /* Waking a thread takes microseconds, so those who are woken wake the rest. */
    WAKE_FAN_OUT = 4,
    CALLER_SLEEPS = 1 << 30,
};

struct posted_region {
    /* Members that nobody has begun, or less than 0 after claims that came too late. Only a thread that has
     * lowered it from above 0 may read the plain fields. */
    alignas(CACHE_LINES) atomic_int unclaimed;
    /* Members other than 0 that have not returned, and CALLER_SLEEPS. A futex. */
    atomic_int unfinished;
    int team;
    heddle_region_body *task;
    void *argument;
};

/* A pool's workers and jobs. They are apart from it so that it can have new ones while the old are ending. */
struct crew {
    alignas(CACHE_LINES) _Atomic uint64_t taken_slots; /* a bit for each slot that a caller owns */
    alignas(CACHE_LINES) atomic_int sleepers;          /* never less than the workers asleep on the bell */
    atomic_int bell;                                   /* a futex that changes before every wake */
    atomic_int workers;                                /* started so far; changes under `registry.lock` */
    atomic_int caller_cpu;                             /* where the latest job was posted: only a hint */
    atomic_bool closing;
    int cpus;
    pthread_t *handles; /* of the workers; under `registry.lock` */
    struct crew *next;  /* among those that one thread dismisses */
    struct posted_region slots[SLOT_COUNT];
};

struct heddle_pool {
    struct crew *_Atomic crew; /* null until a job needs one; changes under `registry.lock` */
    int cpus;
    struct heddle_pool *next; /* in the registry */
};

/* All pools, so that the child of a fork can forget their workers, and the last caller can dismiss them. */
static struct {
    pthread_mutex_t lock;
    struct heddle_pool *pools;
    /* Living threads that have posted a job or loaded this library. The latter is as a rule the main thread,
     * so workers outlast short-lived callers. */
    int callers;
    pthread_key_t caller_key; /* not null in those */
} registry = {.lock = PTHREAD_MUTEX_INITIALIZER};

static _Thread_local bool is_caller_or_worker;

static void lock_registry(void)
{
    pthread_mutex_lock(&registry.lock);
}

static void unlock_registry(void)
{
    pthread_mutex_unlock(&registry.lock);
}

/* The waker takes those it woke off the count, so that later jobs do not ring again while they get up. */
static void wake_workers(struct crew *crew, int count)
{
    if (count <= 0 || atomic_load_explicit(&crew->sleepers, memory_order_seq_cst) == 0)
        return;
    atomic_fetch_add_explicit(&crew->bell, 1, memory_order_seq_cst);
    atomic_fetch_sub_explicit(&crew->sleepers, futex_wake(&crew->bell, count), memory_order_seq_cst);
}

/* Returns 0, which is always the caller's, if no member is left. */
static int claim_member(struct posted_region *job)
{
    if (atomic_load_explicit(&job->unclaimed, memory_order_relaxed) <= 0)
        return 0;
    /* All idle workers come at once. With a compare-exchange, each success would make the rest try again. */
    int left = atomic_fetch_sub_explicit(&job->unclaimed, 1, memory_order_acquire);
    return left > 0 ? job->team - left : 0;
}

static int64_t count_unclaimed(struct crew *crew)
{
    int64_t count = 0;
    uint64_t slots = atomic_load_explicit(&crew->taken_slots, memory_order_seq_cst);
    for (; slots; slots &= slots - 1) {
        int left = atomic_load_explicit(&crew->slots[__builtin_ctzll(slots)].unclaimed, memory_order_seq_cst);
        count += MAX(left, 0);
    }
    return count;
}

static void wake_more_workers(struct crew *crew)
{
    int64_t wanted = count_unclaimed(crew);
    wake_workers(crew, (int)MIN(wanted, WAKE_FAN_OUT));
}

static bool run_one_member(struct crew *crew, bool just_woken)
{
    uint64_t slots = atomic_load_explicit(&crew->taken_slots, memory_order_relaxed);
    for (; slots; slots &= slots - 1) {
        struct posted_region *job = &crew->slots[__builtin_ctzll(slots)];
        int member = claim_member(job);
        if (!member)
            continue;
        if (just_woken)
            wake_more_workers(crew);
        job->task(job->argument, member, job->team);
        if (atomic_fetch_sub_explicit(&job->unfinished, 1, memory_order_release) == (CALLER_SLEEPS | 1))
            futex_wake(&job->unfinished, 1);
        return true;
    }
    return false;
}

/* A worker announces its sleep and then looks for jobs; a caller posts and then looks for sleepers. Both are
 * sequentially consistent, so at least one of them sees the other. */
static void sleep_until_rung(struct crew *crew)
{
    int bell = atomic_load_explicit(&crew->bell, memory_order_seq_cst);
    atomic_fetch_add_explicit(&crew->sleepers, 1, memory_order_seq_cst);
    if (count_unclaimed(crew) > 0 || atomic_load_explicit(&crew->closing, memory_order_seq_cst) ||
        !futex_wait(&crew->bell, bell, NULL))
        atomic_fetch_sub_explicit(&crew->sleepers, 1, memory_order_seq_cst);
}

static uint64_t spin_ticks(struct crew *crew)
{
    return atomic_load_explicit(&crew->workers, memory_order_relaxed) < crew->cpus ? SPIN_TICKS
                                                                                   : CROWDED_SPIN_TICKS;
}

/* When other threads fill the machine, the system puts a worker on its caller's CPU, where spinning would
 * only hold up the next job. There is no sched_yield either: it gives a whole time slice to any thread that
 * spins nearby, as libomp's do. */
static bool worth_spinning(struct crew *crew, uint64_t idle_since)
{
    return machine_ticks() - idle_since < spin_ticks(crew) &&
           sched_getcpu() != atomic_load_explicit(&crew->caller_cpu, memory_order_relaxed);
}

static void *work(void *argument)
{
    struct crew *crew = argument;
    is_caller_or_worker = true;
    bool just_woken = false;
    uint64_t idle_since = machine_ticks();
    while (!atomic_load_explicit(&crew->closing, memory_order_relaxed)) {
        if (run_one_member(crew, just_woken)) {
            just_woken = false;
            idle_since = machine_ticks();
        } else if (worth_spinning(crew, idle_since)) {
            machine_pause();
        } else {
            sleep_until_rung(crew);
            just_woken = true;
            idle_since = machine_ticks();
        }
    }
    /* A destructor of this thread's may yet post a job, to another crew. */
    is_caller_or_worker = false;
    return NULL;
}

/* The system may refuse some. */
static void start_workers(struct crew *crew, int wanted)
{
    lock_registry();
    for (int i = atomic_load_explicit(&crew->workers, memory_order_relaxed); i < wanted; i++) {
        pthread_t *handles = reallocarray(crew->handles, i + 1, sizeof *handles);
        if (handles)
            crew->handles = handles;
        int failure = handles ? start_thread(&handles[i], "heddle-worker", work, crew) : ENOMEM;
        if (failure) {
            heddle_log("cannot start worker thread %d: %s", i + 1, strerror(failure));
            break;
        }
        atomic_store_explicit(&crew->workers, i + 1, memory_order_relaxed);
    }
    unlock_registry();
}

/* Null if there is no memory for one. */
static struct crew *crew_of(struct heddle_pool *pool)
{
    struct crew *crew = atomic_load_explicit(&pool->crew, memory_order_acquire);
    if (crew)
        return crew;
    lock_registry();
    crew = atomic_load_explicit(&pool->crew, memory_order_relaxed);
    if (!crew) {
        crew = aligned_alloc(alignof(struct crew), sizeof *crew);
        if (crew)
            *crew = (struct crew){.cpus = pool->cpus};
        atomic_store_explicit(&pool->crew, crew, memory_order_release);
    }
    unlock_registry();
    return crew;
}

/* Under `registry.lock`, and with no job in flight. */
static void take_crew(struct heddle_pool *pool, struct crew **crews)
{
    struct crew *crew = atomic_exchange_explicit(&pool->crew, NULL, memory_order_relaxed);
    if (crew)
        LL_PREPEND(*crews, crew);
}

/* No lock may be held. A worker's destructors take locks of their own, which a fork may have by now. */
static void dismiss(struct crew *crews)
{
    while (crews) {
        struct crew *crew = crews;
        crews = crew->next;
        atomic_store_explicit(&crew->closing, true, memory_order_seq_cst);
        wake_workers(crew, INT_MAX);
        for (int i = 0; i < atomic_load_explicit(&crew->workers, memory_order_relaxed); i++)
            pthread_join(crew->handles[i], NULL);
        free(crew->handles);
        free(crew);
    }
}

static void add_caller(void)
{
    lock_registry();
    registry.callers++;
    pthread_setspecific(registry.caller_key, &registry);
    is_caller_or_worker = true;
    unlock_registry();
}

/* If main ends with pthread_exit, the process lasts as long as any thread does. */
static void remove_caller(void *unused)
{
    (void)unused;
    /* A join would act on a late cancellation, and leave the other workers behind. */
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
    struct crew *crews = NULL;
    lock_registry();
    is_caller_or_worker = false;
    if (--registry.callers == 0)
        for (struct heddle_pool *pool = registry.pools; pool; pool = pool->next)
            take_crew(pool, &crews);
    unlock_registry();
    dismiss(crews);
}

/* Returns -1 if all are taken. */
static int take_slot(struct crew *crew)
{
    uint64_t taken = 0;
    while (taken != UINT64_MAX) {
        int slot = __builtin_ctzll(~taken);
        if (atomic_compare_exchange_weak_explicit(&crew->taken_slots, &taken, taken | UINT64_C(1) << slot,
                                                  memory_order_seq_cst, memory_order_relaxed))
            return slot;
    }
    return -1;
}

static void call_for_help(struct crew *crew, int slot, int helpers)
{
    int cpu = sched_getcpu();
    if (atomic_load_explicit(&crew->caller_cpu, memory_order_relaxed) != cpu)
        atomic_store_explicit(&crew->caller_cpu, cpu, memory_order_relaxed);

    int sleepers = atomic_load_explicit(&crew->sleepers, memory_order_seq_cst);
    if (sleepers == 0)
        return;
    /* With no other job about, every worker that is awake will come by itself. */
    if (atomic_load_explicit(&crew->taken_slots, memory_order_seq_cst) == UINT64_C(1) << slot)
        helpers -= atomic_load_explicit(&crew->workers, memory_order_relaxed) - sleepers;
    wake_workers(crew, MIN(helpers, WAKE_FAN_OUT));
}

static void join(struct crew *crew, struct posted_region *job)
{
    uint64_t since = machine_ticks();
    do {
        if (atomic_load_explicit(&job->unfinished, memory_order_acquire) == 0)
            return;
        machine_pause();
    } while (machine_ticks() - since < spin_ticks(crew));

    int state =
        atomic_fetch_or_explicit(&job->unfinished, CALLER_SLEEPS, memory_order_acquire) | CALLER_SLEEPS;
    while (state != CALLER_SLEEPS) {
        futex_wait(&job->unfinished, state, NULL);
        state = atomic_load_explicit(&job->unfinished, memory_order_acquire);
    }
}

/* Members that could never all have a thread would wait for ever at a barrier, so the team shrinks to fit. */
static int staff_team(struct crew *crew, int team)
{
    if (atomic_load_explicit(&crew->workers, memory_order_relaxed) >= team - 1)
        return team;
    start_workers(crew, team - 1);
    int threads = atomic_load_explicit(&crew->workers, memory_order_relaxed) + 1;
    return MIN(team, threads);
}

void heddle_pool_run(struct heddle_pool *pool, int team, heddle_region_body *task, void *argument)
{
    if (!is_caller_or_worker)
        add_caller();
    struct crew *crew = crew_of(pool);
    team = crew ? staff_team(crew, team) : 1;
    int helpers = team - 1;
    int slot = helpers > 0 ? take_slot(crew) : -1;
    if (slot < 0) {
        task(argument, 0, 1);
        return;
    }

    struct posted_region *job = &crew->slots[slot];
    job->team = team;
    job->task = task;
    job->argument = argument;
    atomic_store_explicit(&job->unfinished, team - 1, memory_order_relaxed);
    atomic_store_explicit(&job->unclaimed, team - 1, memory_order_seq_cst);
    call_for_help(crew, slot, helpers);

    task(argument, 0, team);
    int taken_over = 0;
    for (int member; (member = claim_member(job)); taken_over++)
        task(argument, member, team);
    if (taken_over)
        atomic_fetch_sub_explicit(&job->unfinished, taken_over, memory_order_relaxed);
    join(crew, job);
    atomic_fetch_and_explicit(&crew->taken_slots, ~(UINT64_C(1) << slot), memory_order_release);
}

/* With a worker for each unfinished member of every job, none can be left waiting. */
void heddle_pool_relieve(struct heddle_pool *pool)
{
    struct crew *crew = atomic_load_explicit(&pool->crew, memory_order_acquire);
    if (!crew)
        return;
    int64_t needed = count_unclaimed(crew);
    wake_workers(crew, (int)needed);
    uint64_t slots = atomic_load_explicit(&crew->taken_slots, memory_order_seq_cst);
    int64_t wanted = 0;
    for (; needed > 0 && slots; slots &= slots - 1)
        wanted +=
            atomic_load_explicit(&crew->slots[__builtin_ctzll(slots)].unfinished, memory_order_relaxed) &
            ~CALLER_SLEEPS;
    if (wanted > atomic_load_explicit(&crew->workers, memory_order_relaxed))
        start_workers(crew, (int)wanted);
}

/* A crew keeps its address, as the thread that forked may be in one of its jobs. */
static void forget_workers(void)
{
    for (struct heddle_pool *pool = registry.pools; pool; pool = pool->next) {
        struct crew *crew = atomic_load_explicit(&pool->crew, memory_order_relaxed);
        if (crew)
            *crew = (struct crew){.cpus = pool->cpus, .handles = crew->handles};
    }
    registry.callers = pthread_getspecific(registry.caller_key) != NULL;
}

static void resume_after_fork(bool is_child)
{
    if (is_child)
        forget_workers();
    unlock_registry();
}

__attribute__((constructor)) static void watch_threads_and_forks(void)
{
    static const struct fork_handler handler = {lock_registry, resume_after_fork};
    pthread_key_create(&registry.caller_key, remove_caller);
    add_caller();
    forks_watch(FORK_POOLS, &handler);
}

struct heddle_pool *heddle_pool_create(struct heddle_error *error)
{
    struct heddle_pool *pool = calloc(1, sizeof *pool);
    if (!pool) {
        heddle_out_of_memory(error);
        return NULL;
    }
    pool->cpus = heddle_usable_cpus();

    lock_registry();
    LL_PREPEND(registry.pools, pool);
    unlock_registry();
    return pool;
}

void heddle_pool_destroy(struct heddle_pool *pool)
{
    struct crew *crews = NULL;
    lock_registry();
    LL_DELETE(registry.pools, pool);
    take_crew(pool, &crews);
    unlock_registry();
    dismiss(crews);
    free(pool);
}
