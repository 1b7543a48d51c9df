/* The vocabulary of kernels whose threads wait for each other. It is a part of harness.h. */
#ifndef HEDDLE_GENERATOR_HARNESS_WAITS_H
#define HEDDLE_GENERATOR_HARNESS_WAITS_H

#define PAUSE() ON_DEVICE(__gpu_thread_suspend())
#define MEET_LANES(mask) ON_DEVICE(__gpu_sync_lane(mask))
/* The host names `threads` too, as a region must capture the same variables in both compilations. */
#define MEET_WARPS(number, threads) \
    ((void)(threads), ON_DEVICE(__nvvm_barrier_sync_cnt(number, ((threads) + WARP - 1) / WARP * WARP)))

/* Directives are in functions of their own, as clang allows few of them directly in `teams`. */

static inline void flush(void)
{
#pragma omp flush
}

static inline u32 read_by_directive(const u32 *word)
{
    u32 value;
#pragma omp atomic read acquire
    value = *word;
    return value;
}

static inline void write_by_directive(u32 *word, u32 value)
{
#pragma omp atomic write release
    *word = value;
}

static inline u32 read_in_critical(const u32 *word)
{
    u32 value;
#pragma omp critical(flags)
    value = *word;
    return value;
}

static inline void write_in_critical(u32 *word, u32 value)
{
#pragma omp critical(flags)
    *word = value;
}

static inline int any_in_team(u32 *word, int vote)
{
#pragma omp barrier
    __atomic_store_n(word, 0, __ATOMIC_RELAXED);
#pragma omp barrier
    __atomic_fetch_or(word, vote, __ATOMIC_RELAXED);
#pragma omp barrier
    return (int)*word;
}

/* Flags and locks */

#define write_relaxed(word, value) __atomic_store_n(word, value, __ATOMIC_RELAXED)
#define write_release(word, value) __atomic_store_n(word, value, __ATOMIC_RELEASE)
#define write_by_exchange(word, value) __atomic_exchange_n(word, value, __ATOMIC_ACQ_REL)
#define write_by_maximum(word, value) __atomic_fetch_max(word, value, __ATOMIC_RELEASE)
#define write_volatile(word, value) (*(volatile u32 *)(word) = (value))
#define write_and_flush(word, value) (*(word) = (value), flush())

static inline u32 read_by_swap(u32 *word)
{
    u32 value = 0;
    __atomic_compare_exchange_n(word, &value, 0, 0, __ATOMIC_ACQUIRE, __ATOMIC_ACQUIRE);
    return value;
}

static inline int try_swap(u32 *word, u32 from, u32 to)
{
    return __atomic_compare_exchange_n(word, &from, to, 0, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED);
}

static inline int try_permit(u32 *users)
{
    u32 before = __atomic_load_n(users, __ATOMIC_RELAXED);
    return before < 1 && try_swap(users, before, before + 1);
}

/* Without the first look, threads that are taking their increments back could keep the count from 0 for ever.
 */
static inline int try_increment(u32 *users)
{
    if (__atomic_load_n(users, __ATOMIC_RELAXED) != 0)
        return 0;
    if (__atomic_fetch_add(users, 1, __ATOMIC_ACQUIRE) == 0)
        return 1;
    __atomic_fetch_sub(users, 1, __ATOMIC_RELAXED);
    return 0;
}

union library_lock {
    omp_lock_t simple;
    omp_nest_lock_t nested;
};

/* Who gets which turn at a lock differs from run to run, so what follows from a turn is the same for all. */

static inline u32 take_turn(u32 *lock)
{
    u32 turn = ++lock[LOCK_TURNS];
    if (lock[LOCK_HISTORY] % 3 == 1)
        lock[LOCK_HISTORY] += turn;
    else
        lock[LOCK_HISTORY] = mix(lock[LOCK_HISTORY], turn);
    return turn;
}

static inline void spend_turn(u32 *tally, u32 turn)
{
    for (u32 left = turn % 3; left > 0; left--)
        add_to_tally(tally, turn + left);
}

/* Warps */

static inline int rank_in(u64 mask)
{
    return __builtin_popcountl(mask & ((1UL << LANE) - 1));
}

static inline int lane_of_rank(u64 mask, int rank)
{
    for (; rank > 0; rank--)
        mask &= mask - 1;
    return __builtin_ctzl(mask);
}

__attribute__((noinline)) static void add_in_step(volatile u32 *strip, int to, int from)
{
    strip[to] += strip[from];
}

#endif
