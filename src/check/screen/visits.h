/* What an access does to a tag. */
#ifndef HEDDLE_CHECK_SCREEN_VISITS_H
#define HEDDLE_CHECK_SCREEN_VISITS_H

#include <string.h>

#include "check/screen/state.h"

/* What all lanes of an access have in common, as the inner loops want it. */
struct visitor {
    const struct screener *worker;
    const struct thread_loops *loops; /* null if iterations are no concern */
    uint64_t floor, span;             /* of the block's own times */
    uint64_t interval_began;
    unsigned kinds, rivals, warp_shift;
    tag fresh; /* but for the thread */
};

static inline struct visitor visitor_for(const struct screener *worker, unsigned flags, uint64_t floor,
                                         bool is_own)
{
    unsigned kinds = kinds_of(flags);
    return (struct visitor){worker,
                            is_own ? NULL : worker->loops,
                            floor,
                            worker->now - floor,
                            worker->interval_began,
                            kinds,
                            is_wanted(BUG_DATA_RACE) ? rivals_of(kinds) : 0,
                            (unsigned)__builtin_ctz(checker.launch.warp_size),
                            worker->now << TAG_TIME | kinds << TAG_LAUNCH_KINDS | kinds << TAG_BLOCK_KINDS |
                                kinds};
}

static inline bool is_own_block(const struct visitor *visitor, tag word)
{
    return (word >> TAG_TIME) - visitor->floor <= visitor->span;
}

static inline tag fresh_tag(const struct visitor *visitor, uint32_t thread)
{
    return visitor->fresh | (tag)(thread >> visitor->warp_shift) << TAG_WARP |
           (tag)(thread & ((1U << visitor->warp_shift) - 1)) << TAG_LANE;
}

static inline bool is_other_iteration(const struct thread_loops *loops, uint64_t time)
{
    return time < loops->chunk_began ||
           (time >= loops->shared.began && time < loops->shared.iteration_began) ||
           (time >= loops->simd.began && time < loops->simd.iteration_began);
}

/* For a tag of the visitor's own block. `clashes` gets the earlier kinds that nothing orders. */
static inline tag visit_in_block(const struct visitor *visitor, tag word, uint32_t thread, unsigned *clashes)
{
    const tag launch = (tag)ALL_KINDS << TAG_LAUNCH_KINDS, block = (tag)ALL_KINDS << TAG_BLOCK_KINDS,
              lane = (tag)MANY_LANES << TAG_LANE, warp = (tag)MANY_WARPS << TAG_WARP;
    uint64_t time = word >> TAG_TIME;
    tag mine = fresh_tag(visitor, thread);
    if (time < visitor->interval_began)
        return mine | (word & launch);
    if ((word ^ mine) & warp) {
        *clashes = word >> TAG_BLOCK_KINDS & ALL_KINDS;
        return mine | (word & (launch | block)) | warp;
    }
    bool is_other = visitor->loops && is_other_iteration(&visitor->loops[thread], time);
    if (time < visitor->worker->warp_met[thread >> visitor->warp_shift] && !is_other)
        return mine | (word & (launch | block));
    mine |= word & (launch | block | ALL_KINDS);
    if (!((word ^ mine) & lane) && !is_other)
        return mine;
    *clashes = word & ALL_KINDS;
    return mine | lane;
}

/* As a rule the tags of a run differ at most in their lanes, and then one visit stands for all. */
static inline bool is_regular_run(const struct visitor *visitor, const tag *tags, uint64_t count,
                                  uint32_t thread)
{
    tag word = tags[0], step = tags[1] - word, differences = 0, expected = word;
    for (uint64_t i = 0; i < count; i++, expected += step)
        differences |= tags[i] ^ expected;
    uint64_t time = word >> TAG_TIME;
    bool is_near = is_own_block(visitor, word) && time >= visitor->interval_began;
    if (differences || (step ? step != 1 << TAG_LANE || (word ^ tags[count - 1]) >> TAG_WARP : is_near))
        return false;
    for (uint64_t i = 0; is_near && visitor->loops && time != visitor->worker->now && i < count; i++)
        if (is_other_iteration(&visitor->loops[thread + i], time))
            return false;
    return true;
}

static inline void fill_run(tag *tags, uint64_t count, tag word)
{
    tag step =
        word >> TAG_TIME == MANY_BLOCKS || (word >> TAG_LANE & MANY_LANES) == MANY_LANES ? 0 : 1 << TAG_LANE;
    for (uint64_t i = 0; i < count; i++, word += step)
        tags[i] = word;
}

/* Threads may store the same value in one place. Those of this vector have not stored theirs yet. */
static inline bool is_harmless(const struct vector_access *access, uint64_t lane, unsigned clashes)
{
    if (clashes != KIND_WRITE || access->flags != (HEDDLE_WRITES | HEDDLE_HAS_VALUE))
        return false;
    for_each_lane (other, access->lanes & ((UINT64_C(1) << lane) - 1)) {
        if (access->addresses[other] == access->addresses[lane])
            return true;
    }
    return memcmp((void *)access->addresses[lane], &access->value, access->bytes) == 0;
}

/* The widest cells that suit all lanes. */
static inline unsigned shift_for(const struct vector_access *access, const char *start)
{
    uint64_t bits = access->bytes | 1 << WIDEST_TAG_SHIFT;
    for_each_lane (lane, access->lanes)
        bits |= access->addresses[lane] - (uintptr_t)start;
    return (unsigned)__builtin_ctzll(bits);
}

#endif
