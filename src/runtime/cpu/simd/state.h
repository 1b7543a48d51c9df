/* The SIMD engine's part in the runtime. One call of the kernel runs a block, on a stack of the runtime's
 * own.
 *
 * As a rule that is all. But a kernel parks lanes that wait (abi/parking.h), and the runtime then chooses
 * which go on. A block in which none gets anywhere gives its worker up to another block. Whether something
 * waits or works is a guess, which decides only who runs when. */
#ifndef HEDDLE_RUNTIME_CPU_SIMD_STATE_H
#define HEDDLE_RUNTIME_CPU_SIMD_STATE_H

#include "runtime/cpu/grid.h"
#include "runtime/cpu/workspace.h"

#define for_each_lane(lane, set)                                                      \
    for (uint64_t lane##_rest = (set), lane; /* NOLINT(bugprone-macro-parentheses) */ \
         lane##_rest && ((lane) = lowest_lane(lane##_rest), true); lane##_rest &= lane##_rest - 1)

struct parked_lane {
    uint64_t mask; /* the lanes or the sites that it awaits; once it is ready, its warp operation's result */
    uint32_t value, operand;
    uint32_t phase, site, site_id;
    /* When it began to wait for lanes that lag: in its vector's turns, and in nanoseconds or as 0. */
    uint64_t turn, time;
};

/* A parked lane is in exactly one of the sets. */
struct parked_vector {
    uint64_t at[HEDDLE_PARKING_REASON_COUNT];
    uint64_t ready;
    uint64_t turns; /* that it has had */
};

/* The parked lanes of one block. All zero at first. */
struct parked_lanes {
    struct parked_vector *vectors;
    struct parked_lane *lanes; /* `width` for each vector */
    uint32_t width, capacity;
    uint32_t count; /* of the vectors, up to the last that has had a lane parked since none was */

    /* A round gives each vector a turn, and a few more for as long as its lanes get somewhere. */
    uint32_t current;
    uint32_t turns;   /* that the current one has had in this round */
    uint64_t looping; /* the lanes that were sent round a loop again in its last turn */
    bool has_moved;   /* in that turn; the kernel and the next parking may tell more */
    bool round_has_moved;
};

/* Room for a block that has begun. */
struct resident {
    struct running_block running;
    struct context context;
    struct stack *stack;
    char *memory; /* shared memory, then the frame */
    struct resident *prev, *next;
    struct parked_lanes parked;
    struct lane_fiber *fiber;     /* that runs, if any */
    struct stack **thread_stacks; /* null until a thread asks for one */
    uint32_t polls;
    bool has_begun;
};

struct worker {
    struct share share;
    struct workspace *workspace;
    char *screened_shared; /* the checker's, in place of the resident's own; or null */
    struct resident home;  /* in the workspace's memory; the others have their own */
    /* Each resident is in one of these lists. The first is a ring, which starts at the oldest. */
    struct resident *ring, *spare;
    uint64_t resident_count;
    struct resident
        *last_chosen; /* in the ring: the last to have had a turn between the oldest's; may be null */

    /* In nanoseconds, or 0 if no block has yielded since. */
    uint64_t turn_began;    /* the block that runs got the worker */
    uint64_t waiting_since; /* a block ended or was admitted */
    uint64_t idle_since;    /* a block was seen to get somewhere */
    uint64_t idle_yields;   /* since then */

    uint64_t memory_before; /* the process's peak when the worker first thought of admitting a block, or 0 */
    bool has_run_out;       /* of blocks to admit */
    /* By a site's id: lanes have waited there in vain for others to converge. */
    bool *abandoned_sites;
    uint32_t known_sites;
};

static inline struct resident *resident_of(const struct heddle_block *block)
{
    return (struct resident *)block;
}

static inline struct worker *worker_of(const struct resident *resident)
{
    return (struct worker *)resident->running.share;
}

static inline uint64_t lowest_lane(uint64_t lanes)
{
    return (uint64_t)__builtin_ctzll(lanes);
}

static inline uint64_t lane_bit(uint64_t lane)
{
    return UINT64_C(1) << lane;
}

static inline struct parked_lane *lanes_of_vector(const struct parked_lanes *parked, uint32_t vector)
{
    return &parked->lanes[(size_t)vector * parked->width];
}

static inline uint64_t looping_lanes(const struct parked_vector *vector)
{
    return vector->at[HEDDLE_PARKED_SPINNING] | vector->at[HEDDLE_PARKED_WORKING];
}

static inline uint64_t all_parked_lanes(const struct parked_vector *vector)
{
    uint64_t lanes = vector->ready;
    for (int reason = 0; reason < HEDDLE_PARKING_REASON_COUNT; reason++)
        lanes |= vector->at[reason];
    return lanes;
}

/* residents.c */

/* Runs blocks until there are none left for the worker, or the launch has failed. */
void run_residents(struct worker *worker);
/* The running block may be waiting for another. One that `is_idle` has got nowhere since it last said so. */
void yield_worker(struct resident *resident, bool is_idle);
/* The same for a block that is getting somewhere, and cheap enough for each turn of a loop. */
void yield_worker_now_and_then(struct resident *resident);
_Noreturn void abandon_block(struct resident *resident);
_Noreturn void fail_for_memory(struct resident *resident);

/* parking.c */

void service_park(const struct heddle_block *block, const struct heddle_parking *parking);
uint32_t service_unpark(const struct heddle_block *block, struct heddle_parking *parking);

/* meetings.c: each makes lanes ready whose wait is over. No lane of the block runs meanwhile. */

void complete_warp_operations(struct parked_lanes *parked, uint32_t number);
void release_converged_lanes(struct resident *resident, uint32_t number);
/* At a standstill, the warps that have no lane parked count as arrived. Returns whether any has opened. */
bool open_barriers(struct resident *resident, bool is_standstill);
_Noreturn void report_parked_deadlock(struct resident *resident);

/* thread_stacks.c */

uint32_t service_run_on_fiber(const struct heddle_block *block, void **fiber, heddle_kernel_entry *function,
                              char *shared, char *frame, uint32_t number);
/* The running fiber returns to its caller in this state. */
void leave_fiber(struct resident *resident, enum heddle_fiber_state state);
void poll_on_fiber(struct resident *resident);
char *service_thread_stack(const struct heddle_block *block, uint32_t thread);
void release_thread_stacks(struct resident *resident);

#endif
