/* Which blocks a worker runs at once. As a rule that is one, but a GPU has many resident, and kernels count
 * on it when their blocks wait for each other. So a worker whose blocks do not end admits more. */
#include <sched.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <utlist.h>

#include "base/clock.h"
#include "base/machine.h"
#include "check/screen/screen.h"
#include "runtime/cpu/memory.h"
#include "runtime/cpu/services.h"
#include "runtime/cpu/simd/state.h"

/* Times are in nanoseconds. */
enum {
    /* Most waits for a block on another worker are shorter. */
    SHORTEST_IDLE_WAIT = 20000,
    /* How long a block that seems to work keeps the worker, so that it gets some use of the caches. */
    TIME_SLICE = 20000,
    /* Such blocks may be waiting too, so more come in after each has had this many slices. */
    PATIENT_SLICES = 32,
    IDLE_YIELDS_PER_SLEEP = 256,
    LONGEST_SCREENED_WAIT = 50000000,
    POLLS_PER_YIELD = 32,
    KIBIBYTE = 1024,
};

_Noreturn void fail_for_memory(struct resident *resident)
{
    fail_for_block_memory(resident->running.share->grid);
    context_resume(&resident->running.share->host);
}

static void run_blocks(void *argument);

static void switch_to(struct resident *next, struct context *from)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): only a ring of two or more loses a resident */
    if (next->has_begun) {
        context_switch(from, &next->context);
        return;
    }
    next->has_begun = true;
    context_start(from, next->stack->top, run_blocks, next);
}

static _Noreturn void retire(struct worker *worker, struct resident *resident)
{
    if (worker->last_chosen == resident)
        worker->last_chosen = resident->prev;
    CDL_DELETE(worker->ring, resident);
    LL_PREPEND(worker->spare, resident);
    worker->resident_count--;
    grid_count_residents(worker->share.grid, -1);
    struct context never_resumed;
    switch_to(worker->ring, &never_resumed);
    __builtin_unreachable();
}

/* Gives the resident its next block. If others are resident it goes, since they began earlier and blocks
 * elsewhere may be waiting for them. */
static void finish_block(struct worker *worker, struct resident *resident)
{
    if (resident->thread_stacks)
        release_thread_stacks(resident);
    worker->waiting_since = worker->idle_since = 0;
    if (worker->resident_count > 1)
        retire(worker, resident);
    if (!share_next_block(&worker->share, resident->running.block.id))
        context_resume(&worker->share.host);
}

static void run_blocks(void *argument)
{
    struct resident *resident = argument;
    struct worker *worker = worker_of(resident);
    const struct grid *grid = worker->share.grid;
    char *shared = resident->memory, *frame = shared + grid->shared_bytes;
    if (grid->is_screened)
        shared = worker->screened_shared;
    for (;;) {
        if (grid->is_screened)
            screen_begin_block(resident->running.block.screen);
        uint64_t most_extra = worker->share.version->most_extra_blocks;
        worker->share.version->run(&resident->running.block, shared, frame,
                                   most_extra ? share_rest_of_row(&worker->share, most_extra) : 0);
        finish_block(worker, resident);
    }
}

_Noreturn void abandon_block(struct resident *resident)
{
    finish_block(worker_of(resident), resident);
    struct context never_resumed;
    context_start(&never_resumed, resident->stack->top, run_blocks, resident);
    __builtin_unreachable();
}

static void add_spare(struct worker *worker)
{
    struct resident *resident = malloc(sizeof *resident);
    if (!resident)
        fail_for_memory(worker->ring);
    *resident = (struct resident){
        .running = worker->home.running,
        .stack = stacks_take(&worker->workspace->block_stacks),
        .memory = aligned_alloc(HEDDLE_MEMORY_ALIGNMENT, grid_block_bytes(worker->share.grid))};
    LL_PREPEND(worker->spare, resident);
    if (!resident->stack || !resident->memory)
        fail_for_memory(worker->ring);
}

/* It comes last in the ring. */
static bool admit_block(struct worker *worker)
{
    uint32_t id[3];
    if (!share_has_room(&worker->share, worker->resident_count))
        return false;
    worker->has_run_out = !share_next_block(&worker->share, id);
    if (worker->has_run_out)
        return false;
    if (!worker->spare)
        add_spare(worker);
    struct resident *resident = worker->spare;
    LL_DELETE(worker->spare, resident);
    CDL_APPEND(worker->ring, resident);
    for (int axis = 0; axis < 3; axis++)
        resident->running.block.id[axis] = id[axis];
    resident->has_begun = false;
    worker->resident_count++;
    grid_count_residents(worker->share.grid, 1);
    return true;
}

static uint64_t peak_memory(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (uint64_t)usage.ru_maxrss * KIBIBYTE;
}

/* A long wait for a block that does run must not fill the memory with blocks that wait too. So patience grows
 * with the square of what they have taken, to a minute at a quarter of the machine's. */
static bool should_spare_memory(struct worker *worker, uint64_t waited)
{
    static const double minute = 6e10;
    uint64_t peak = peak_memory();
    if (!worker->memory_before)
        worker->memory_before = peak;
    double share = 4 * (double)(peak - worker->memory_before) / (double)cpu_memory_total();
    return (double)waited < share * share * minute;
}

static bool is_all_idle(const struct worker *worker)
{
    return worker->idle_yields >= 2 * worker->resident_count;
}

static bool has_waited_enough(struct worker *worker, uint64_t now)
{
    const struct grid *grid = worker->share.grid;
    uint64_t residents = worker->resident_count, waited = now - worker->waiting_since;
    bool is_stalled = is_all_idle(worker) && now - worker->idle_since > SHORTEST_IDLE_WAIT;
    if ((grid->model.flags & HEDDLE_LAUNCH_COOPERATIVE) || (is_stalled && grid->workers == 1))
        return true;
    return !worker->has_run_out && (is_stalled || waited > residents * PATIENT_SLICES * TIME_SLICE) &&
           !should_spare_memory(worker, waited);
}

static void admit_more(struct worker *worker)
{
    uint64_t before = worker->resident_count;
    for (uint64_t wanted = blocks_to_admit(before); wanted > 0 && admit_block(worker);)
        wanted--;
    if (worker->resident_count > before)
        worker->waiting_since = worker->idle_since = 0;
}

static void idle(struct worker *worker)
{
    struct grid *grid = worker->share.grid;
    if (!atomic_load_explicit(&grid->has_waited, memory_order_relaxed))
        atomic_store_explicit(&grid->has_waited, true, memory_order_relaxed);
    /* The worker that is awaited may have no core. */
    if (worker->idle_yields % IDLE_YIELDS_PER_SLEEP == 0)
        sched_yield();
    else
        machine_pause();
}

/* The oldest block has every other turn. Blocks mostly wait for earlier ones, and those that only work should
 * end before many more have come in. */
static struct resident *choose_next(struct worker *worker, const struct resident *running)
{
    if (running != worker->ring)
        return worker->ring;
    struct resident *next = worker->last_chosen ? worker->last_chosen->next : running->next;
    return worker->last_chosen = next == worker->ring ? next->next : next;
}

void yield_worker(struct resident *resident, bool is_idle)
{
    struct worker *worker = worker_of(resident);
    /* It would wait for ever for a block that has failed. */
    if (grid_has_failed(worker->share.grid))
        context_resume(&worker->share.host);
    uint64_t now = nanoseconds_now();
    if (!worker->waiting_since)
        worker->waiting_since = now;
    if (!worker->idle_since || !is_idle) {
        worker->idle_since = now;
        worker->idle_yields = 0;
    }
    worker->idle_yields += is_idle;
    if (is_all_idle(worker))
        idle(worker);
    /* Screening follows one block at a time. */
    if (worker->share.grid->is_screened && now - worker->waiting_since > LONGEST_SCREENED_WAIT)
        service_fail(&resident->running.block, "it waits for long", NULL);
    if (!worker->share.grid->is_screened && has_waited_enough(worker, now))
        admit_more(worker);
    if (worker->resident_count > 1 && (is_idle || now - worker->turn_began > TIME_SLICE)) {
        worker->turn_began = now;
        switch_to(choose_next(worker, resident), &resident->context);
    }
}

void yield_worker_now_and_then(struct resident *resident)
{
    if (++resident->polls % POLLS_PER_YIELD == 0)
        yield_worker(resident, false);
}

static void free_resident(struct worker *worker, struct resident *resident)
{
    if (resident->stack)
        stacks_give_back(&worker->workspace->block_stacks, resident->stack);
    /* Most launches have none of these, and an empty one takes little more than a few calls. */
    if (resident->parked.vectors || resident->parked.lanes || resident->thread_stacks) {
        free(resident->parked.vectors);
        free(resident->parked.lanes);
        free((void *)resident->thread_stacks);
    }
    if (resident == &worker->home)
        return;
    free(resident->memory);
    free(resident);
}

void run_residents(struct worker *worker)
{
    struct resident *home = &worker->home;
    home->stack = stacks_take(&worker->workspace->block_stacks);
    CDL_APPEND(worker->ring, home);
    worker->resident_count = 1;
    if (!home->stack)
        fail_for_block_memory(worker->share.grid);
    else if (share_next_block(&worker->share, home->running.block.id))
        switch_to(home, &worker->share.host);

    free(worker->abandoned_sites);
    worker->ring->prev->next = worker->spare;
    for (struct resident *resident = worker->ring, *next; resident; resident = next) {
        next = resident->next;
        free_resident(worker, resident);
    }
}
