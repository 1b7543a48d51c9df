/* The reference engine runs each GPU thread as a fiber.
 *
 * A worker has a queue of warps, from one block unless blocks wait for each other. The warp whose turn it is
 * runs its ready lanes in order, each until it blocks, polls, yields or exits. That is a sweep. Lanes that
 * polled are ready again in the next sweep, so the lanes of a warp pass their atomic and volatile accesses in
 * step, as on a GPU. The turn ends when no lane is left to run, or after a few sweeps.
 *
 * Sets of lanes and of warps are bit masks, so no step looks at more than one warp's lanes or one block's
 * warps. */
#ifndef HEDDLE_RUNTIME_CPU_REFERENCE_STATE_H
#define HEDDLE_RUNTIME_CPU_REFERENCE_STATE_H

#include "check/check.h"
#include "runtime/cpu/grid.h"
#include "runtime/cpu/stacks.h"

/* The longest cycle of states in which a thread is still seen to spin. */
enum { SPIN_CYCLE_STATES = 8 };

enum exchange { EXCHANGE_SHUFFLE, EXCHANGE_BALLOT };

struct fiber {
    struct context context;
    struct stack *stack;

    /* Of the warp operation that it waits in. */
    enum exchange exchange;
    uint64_t partners;
    uint32_t value;
    uint32_t source_lane;
    uint32_t site;
    uint64_t result;
    const char *address; /* that it is about to use, under `heddle profile --gpu` */

    /* A state that the thread has been in while it polled, and how often it has been seen in others since. */
    uint64_t fingerprint;
    uint32_t other_states;
};

struct warp {
    uint64_t live;
    uint64_t started;
    uint64_t spinning; /* lanes that keep coming back to the same state */

    /* A live lane that is not running is in exactly one of these. */
    uint64_t ready;
    uint64_t next_sweep;
    uint64_t next_turn;
    uint64_t at_exchange;
    uint64_t at_site;
    uint64_t at_barrier[HEDDLE_BARRIER_COUNT];

    uint32_t latest_barrier;
    uint32_t sweeps;
    uint32_t at_site_since; /* the sweep since which at_site has not been empty */
    uint32_t number;
    bool active;     /* it is in the queue, or has its turn */
    bool has_waited; /* in this turn a lane has yielded, or polled to the end of it */
    struct resident *resident;
    struct warp *next_in_queue;
    struct fiber lanes[HEDDLE_MAX_LANES];
};

struct barrier {
    uint64_t arrived;        /* warps */
    uint32_t expected_warps; /* 0 for the whole block */
};

/* A block that has begun. Its shared memory lies behind its warps. */
struct resident {
    struct running_block running;
    char *shared;
    struct checked_block *checked; /* null unless the checker runs */
    uint32_t live_warps;
    uint32_t active_warps;
    struct barrier barriers[HEDDLE_BARRIER_COUNT];
    struct resident *prev, *next; /* among the extras */
    struct warp warps[];
};

struct worker {
    struct share share;
    const struct heddle_services *services;
    struct stacks *stacks;
    uint32_t threads_per_block;
    uint32_t warps_per_block;
    uint32_t warp_size;

    struct warp *warp; /* whose turn it is */
    uint32_t lane;     /* that runs */
    struct warp *queue_head, *queue_tail;
    uint64_t queue_length;

    /* One block lives in the workspace. Extras are those admitted beside it, in memory of their own. */
    struct resident *home;
    bool home_is_taken;
    struct resident *extras;
    uint64_t resident_count;

    /* Turns since a thread exited or a block was admitted to end a wait. One in which all were seen to spin
     * counts 1, and any other once for each resident block. */
    uint64_t turns_without_exit;
    uint64_t spinning_turns; /* in a row */
    bool advancing;          /* it counts in the grid's advancing_workers */
    bool is_stalled;         /* since it last advanced, it has found that no more blocks can come in */
};

static inline struct worker *worker_of(const struct heddle_block *block)
{
    return (struct worker *)share_of(block);
}

static inline uint32_t lowest(uint64_t set)
{
    return (uint32_t)__builtin_ctzll(set);
}

static inline uint64_t running_lane_bit(const struct worker *worker)
{
    return UINT64_C(1) << worker->lane;
}

static inline struct fiber *running_fiber(const struct worker *worker)
{
    return &worker->warp->lanes[worker->lane];
}

/* scheduler.c */

/* Lets these lanes run in the warp's next turn. */
void wake_lanes(struct worker *worker, struct warp *warp, uint64_t lanes);
/* Runs the queue, and returns when the worker has no more blocks or the launch has failed. */
void run_warps(struct worker *worker);
/* The running lane has put itself in one of its warp's sets. Returns when it is chosen again. */
void suspend(struct worker *worker);
void service_poll(const struct heddle_block *block);
void service_yield(const struct heddle_block *block);
_Noreturn void service_exit_thread(const struct heddle_block *block);

/* residents.c */

size_t resident_bytes(const struct worker *worker);
/* Queues the warps of the worker's next block. False if there is none, or no room for it. */
bool admit_block(struct worker *worker);
void retire_block(struct worker *worker, struct resident *resident);
void set_advancing(struct worker *worker, bool advancing);
/* After a turn that left lanes polling or yielding: admits more blocks if those here seem to wait for them.
 */
void consider_admission(struct worker *worker, bool all_spin);

/* warp_counts.c */

void service_count_warp(const struct heddle_block *block, uint32_t site, uint32_t line, uint32_t what,
                        const char *address, uint32_t bytes);

/* barriers.c */

void service_barrier(const struct heddle_block *block, uint32_t id, uint32_t threads);
void barriers_after_exit(struct worker *worker, struct warp *warp);
/* No thread of the block can run. Wakes some, or fails the launch. */
void resolve_standstill(struct worker *worker, struct resident *resident);

/* warp_operations.c */

uint32_t service_shuffle(const struct heddle_block *block, uint64_t mask, uint32_t value,
                         uint32_t source_lane);
uint64_t service_ballot(const struct heddle_block *block, uint64_t mask, uint32_t vote);
uint64_t service_active_mask(const struct heddle_block *block, uint32_t site);
void exchanges_after_exit(struct warp *warp);
/* Tells the checker of an exchange that waits for lanes which will not come, and completes it without them.
 * False if the warp has none. */
bool abandon_missing_lanes(struct worker *worker, struct warp *warp);
/* Between sweeps: makes lanes that wait for their active mask ready, unless others may yet join them. */
void release_sites(struct warp *warp);

#endif
