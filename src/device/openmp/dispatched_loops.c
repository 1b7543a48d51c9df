/* Loops whose threads ask for one chunk after another: dynamic, guided, auto, runtime and ordered ones.
 *
 * No loop starts with a barrier or a reset, since after a nowait clause the threads may be any number of
 * loops apart. What they share only ever counts upwards, through all the loops of a region. */
#include "device/openmp/schedule.h"

enum {
    ONE_CHUNK = 2 * HEDDLE_MAX_BLOCK_THREADS,
    /* An ordered loop can begin while this many earlier ones, less one, are unfinished. */
    TURN_SLOTS = 8,
};

/* ONE_CHUNK for each chunk that has been handed out, and 1 for each thread that is about to take one. Being
 * one word, it needs no memory order, which would cost a GPU fences and hide races from the checker. */
static BLOCK_SHARED uint64_t dealer;

/* The ordered loops take these in rotation. Each holds the `mark_of` the iteration whose turn it is. */
static BLOCK_SHARED uint64_t turns[TURN_SLOTS];

EXPANDED void __heddle_reset_loops(void)
{
    if (__heddle_deals_on_demand())
        dealer = 0;
    if (__heddle_has_ordered_loops())
        for (int slot = 0; slot < TURN_SLOTS; slot++)
            turns[slot] = 0;
}

static EXPANDED int32_t runtime_kind(const struct control_variables *controls)
{
    switch (controls->schedule_kind & USER_SCHEDULE_KIND_BITS) {
    case USER_SCHEDULE_STATIC:
        return controls->schedule_chunk ? HEDDLE_SCHEDULE_STATIC_CHUNKED : HEDDLE_SCHEDULE_STATIC;
    case USER_SCHEDULE_GUIDED:
        return HEDDLE_SCHEDULE_GUIDED;
    case USER_SCHEDULE_DYNAMIC:
    case USER_SCHEDULE_AUTO:
        return HEDDLE_SCHEDULE_DYNAMIC;
    default:
        return HEDDLE_SCHEDULE_STATIC_CHUNKED;
    }
}

/* A chunk, by its number and its first iteration, and how long it is unless the loop ends sooner. */
struct chunk {
    uint64_t number, start, length;
};

/* A guided loop goes in rounds, each of which gives half of what is left to the team, in one chunk for each
 * thread. So a chunk follows from its number alone. This finds the first chunk of the round that has the
 * given one. The last round, which is all of a dynamic loop, has chunks of the least length up to the end. */
static EXPANDED struct chunk find_round(const struct dispatched_loop *loop, uint64_t number)
{
    uint32_t threads = current_task()->team_size;
    struct chunk first = {.length = loop->longest};
    while (first.length > loop->chunk && number - first.number >= threads)
        first =
            (struct chunk){first.number + threads, first.start + threads * first.length, first.length / 2};
    first.length = __builtin_elementwise_max(first.length, loop->chunk);
    return first;
}

static EXPANDED uint64_t count_chunks(const struct dispatched_loop *loop)
{
    if (loop->chunk == 0)
        return __builtin_elementwise_min(loop->count, (uint64_t)current_task()->team_size);
    struct chunk last_round = find_round(loop, UINT64_MAX);
    uint64_t rest = loop->count - last_round.start;
    return last_round.number + rest / loop->chunk + (rest % loop->chunk != 0);
}

static EXPANDED struct chunk find_chunk(const struct dispatched_loop *loop, uint64_t number)
{
    uint32_t threads = current_task()->team_size;
    if (loop->chunk == 0)
        return (struct chunk){number, balanced_start(loop->count, (uint32_t)number, threads),
                              balanced_length(loop->count, (uint32_t)number, threads)};
    struct chunk first = find_round(loop, number);
    return (struct chunk){number, first.start + (number - first.number) * first.length, first.length};
}

static EXPANDED void start_loop(int32_t schedule, uint64_t first, uint64_t count, int64_t chunk)
{
    struct task_state *task = current_task();
    int32_t kind = heddle_schedule_without_order(heddle_schedule_kind(schedule));
    if (kind == HEDDLE_SCHEDULE_RUNTIME) {
        kind = runtime_kind(&task->controls);
        chunk = task->controls.schedule_chunk;
    }
    struct dispatched_loop *loop = &task->loop;
    *loop = (struct dispatched_loop){
        .first = first,
        .count = count,
        .chunk = kind == HEDDLE_SCHEDULE_STATIC ? 0 : (uint64_t)__builtin_elementwise_max(chunk, (int64_t)1),
        .longest = kind == HEDDLE_SCHEDULE_GUIDED ? count / 2 / task->team_size : 0,
        .next = task->thread,
        .is_on_demand = __heddle_deals_on_demand() && !heddle_schedule_is_static(kind) && task->team_size > 1,
    };
    loop->chunks = count_chunks(loop);
    if (loop->is_on_demand)
        task->totals.chunks_on_demand += loop->chunks;
    if (heddle_schedule_is_ordered(heddle_schedule_kind(schedule))) {
        task->totals.ordered_loops += count > 0;
        task->totals.ordered_iterations += count;
    }
}

/* The number of the next chunk that nobody has, or `chunks`. `earlier` are those of the region's earlier
 * loops.
 *
 * One addition would not do: a thread that came too late would get a chunk of the next loop, and might not
 * come to that loop before the others need the result. With compare-exchange, only one lane of a vector would
 * succeed at a time. So a thread first announces itself, and takes a chunk only if there is one for each that
 * did so before. */
static uint64_t draw_chunk(uint64_t earlier, uint64_t chunks)
{
    uint64_t *word = (uint64_t *)&dealer;
    for (;;) {
        uint64_t seen = __atomic_load_n(word, __ATOMIC_RELAXED) - earlier * ONE_CHUNK;
        if (seen / ONE_CHUNK >= chunks)
            return chunks;
        if (seen / ONE_CHUNK + seen % ONE_CHUNK >= chunks) {
            step_aside();
            continue;
        }
        seen = __atomic_fetch_add(word, 1, __ATOMIC_RELAXED) - earlier * ONE_CHUNK;
        uint64_t gets_one = seen / ONE_CHUNK + seen % ONE_CHUNK < chunks;
        seen = __atomic_fetch_add(word, gets_one * ONE_CHUNK - 1, __ATOMIC_RELAXED) - earlier * ONE_CHUNK;
        if (gets_one)
            return seen / ONE_CHUNK;
    }
}

static EXPANDED bool take_chunk(int32_t *last, uint64_t *lower, uint64_t *upper)
{
    struct task_state *task = current_task();
    struct dispatched_loop *loop = &task->loop;
    uint64_t number = __heddle_deals_on_demand() && loop->is_on_demand
                          ? draw_chunk(task->totals.chunks_on_demand - loop->chunks, loop->chunks)
                          : loop->next;
    /* Even past the end, so that the SIMD engine sees the same step in all lanes. */
    loop->next += task->team_size;
    if (number >= loop->chunks)
        return false;
    struct chunk chunk = find_chunk(loop, number);
    uint64_t rest = loop->count - chunk.start;
    uint64_t length = chunk.length == 1 || chunk.length < rest ? chunk.length : rest;
    *last = length == rest;
    *lower = loop->first + chunk.start;
    *upper = *lower + length - 1;
    loop->current = chunk.start;
    return true;
}

static uint64_t *turn_slot(void)
{
    return (uint64_t *)&turns[(current_task()->totals.ordered_loops - 1) % TURN_SLOTS];
}

/* It is unique in its slot. That of a first iteration is even and counts the loops that have had the slot, so
 * the last iteration of the loop before can leave it there. */
static uint64_t mark_of(uint64_t iteration)
{
    const struct task_state *task = current_task();
    if (iteration == 0 || iteration == task->loop.count)
        return ((task->totals.ordered_loops - 1) / TURN_SLOTS + (iteration > 0)) * 2;
    return (task->totals.ordered_iterations - task->loop.count + iteration) * 2 + 1;
}

static void wait_for_turn(void)
{
    if (current_task()->team_size == 1)
        return;
    uint64_t *slot = turn_slot(), mark = mark_of(current_task()->loop.current);
    while (__atomic_load_n(slot, __ATOMIC_ACQUIRE) != mark)
        step_aside();
}

static void pass_turn(void)
{
    if (current_task()->team_size > 1)
        __atomic_store_n(turn_slot(), mark_of(current_task()->loop.current + 1), __ATOMIC_RELEASE);
    current_task()->loop.has_passed_turn = true;
}

/* An iteration of an ordered loop need not run the ordered region. */
static void end_iteration(void)
{
    struct dispatched_loop *loop = &current_task()->loop;
    if (!loop->has_passed_turn) {
        wait_for_turn();
        pass_turn();
    }
    loop->has_passed_turn = false;
    loop->current++;
}

#define DEFINE_DISPATCH(suffix, counter, step)                                                             \
    typedef counter counter_##suffix;                                                                      \
    typedef step step_##suffix;                                                                            \
    void __kmpc_dispatch_init_##suffix(struct ident *, int32_t, int32_t schedule, counter_##suffix lower,  \
                                       counter_##suffix upper, step_##suffix, step_##suffix chunk)         \
    {                                                                                                      \
        start_loop(schedule, (uint64_t)lower, upper < lower ? 0 : (uint64_t)upper - (uint64_t)lower + 1,   \
                   chunk);                                                                                 \
    }                                                                                                      \
    int32_t __kmpc_dispatch_next_##suffix(struct ident *, int32_t, int32_t *last, counter_##suffix *lower, \
                                          counter_##suffix *upper, step_##suffix *stride)                  \
    {                                                                                                      \
        uint64_t from, to;                                                                                 \
        if (!take_chunk(last, &from, &to))                                                                 \
            return false;                                                                                  \
        *lower = (counter_##suffix)from;                                                                   \
        *upper = (counter_##suffix)to;                                                                     \
        *stride = 1;                                                                                       \
        return true;                                                                                       \
    }                                                                                                      \
    void __kmpc_dispatch_fini_##suffix(struct ident *, int32_t)                                            \
    {                                                                                                      \
        end_iteration();                                                                                   \
    }

DEFINE_DISPATCH(4, int32_t, int32_t)
DEFINE_DISPATCH(4u, uint32_t, int32_t)
DEFINE_DISPATCH(8, int64_t, int64_t)
DEFINE_DISPATCH(8u, uint64_t, int64_t)

void __kmpc_dispatch_deinit(struct ident *, int32_t) {}

void __kmpc_ordered(struct ident *, int32_t)
{
    wait_for_turn();
}

void __kmpc_end_ordered(struct ident *, int32_t)
{
    pass_turn();
}
