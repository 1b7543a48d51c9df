/* What screening knows of memory, and of each worker. */
#ifndef HEDDLE_CHECK_SCREEN_STATE_H
#define HEDDLE_CHECK_SCREEN_STATE_H

#include <pthread.h>
#include <stdatomic.h>

#include "abi/screen.h"
#include "base/bounds.h"
#include "check/host/usage.h"
#include "check/screen/tags.h"
#include "check/screen/worker.h"
#include "check/state.h"

enum { PAGE_SHIFT = 12, PAGE_BYTES = 1 << PAGE_SHIFT, WIDEST_TAG_SHIFT = 4 };

/* Of global memory whose accesses are recorded. */
struct page {
    atomic_bool is_locked;
    char *before; /* its contents, once it has been written to */
    tag tags[];   /* only the holder of the lock writes them */
};

enum area_mode { AREA_UNTOUCHED, AREA_RECORDED, AREA_READ_ONLY /* plus the site that has guessed so */ };
enum page_contents { CONTENTS_UNKNOWN, CONTENTS_GOOD, CONTENTS_DOUBTFUL };

/* An object of global memory, which all workers share. */
struct global_area {
    struct object *object;
    struct usage *usage;
    uint64_t first, end; /* of the bytes that the launch may use */
    _Atomic uint32_t mode;
    /* A page is good if none of its bytes is unwritten or stale. */
    _Atomic uint8_t *contents;
    _Atomic uint64_t misses;
    atomic_bool is_all_good;
    struct page *_Atomic *pages;
    struct global_area *next;
};

/* A shared variable, or the copies that a block's threads have of a private one. Only one worker uses it. */
struct local_area {
    struct object *object;
    const struct screener *worker;
    tag *tags;
    unsigned shift;
    uint64_t bytes, stride; /* of each copy; a shared variable has one */
    bool is_private, starts_written, is_teams;
    /* Times: the start of the interval between barriers in which it was last read-only, or last recorded. */
    uint64_t read_only_at, recorded_at;
    uint32_t guesser;
    uint64_t written_at, written_cells; /* by the block that began at that time */
    struct local_area *next;
};

/* The loops that a thread is in. An access between the two times was another iteration's. */
struct thread_loops {
    struct stretch {
        uint64_t began, iteration_began;
    } shared, simd;
    uint64_t chunk_began; /* of a dynamic loop; all before it may have been another thread's */
};

struct screener {
    struct screen_worker engine;
    struct screener *next;

    /* Times are the worker's own, and no two workers have one in common. */
    uint64_t now, last_time;
    uint64_t block_began, interval_began;
    uint64_t team_began; /* of the block, or of its iteration of a distribute loop */
    uint64_t warp_met[HEDDLE_MAX_BLOCK_THREADS / HEDDLE_WARP_SIZE];
    /* The lanes that have come to the next barrier, and those that a warp operation has lacked. */
    uint64_t at_barrier[HEDDLE_MAX_BLOCK_THREADS / HEDDLE_WARP_SIZE],
        missed[HEDDLE_MAX_BLOCK_THREADS / HEDDLE_WARP_SIZE];
    bool has_missed;
    struct thread_loops *loops; /* null until a thread is in one */

    uint32_t team_size; /* that has to come to each barrier, or 0 */
    uint32_t arrived, departing;
    uint64_t barrier;

    struct object *shared;
    struct local_area *local_areas, **locals; /* the second by their numbers */
    uint32_t *local_sites, local_site_count;  /* whose clear ranges last until the next barrier */
    struct tag_slab *slabs;

    struct heddle_screen screen; /* last, with its ranges */
};

extern struct screening {
    pthread_mutex_t lock; /* of all that the trace has too */
    _Atomic bool *records;
    atomic_bool is_to_repeat, has_released;
    struct screener *workers;
    struct global_area *areas;
} screening;

static inline struct screener *worker_of(struct heddle_screen *screen)
{
    return (struct screener *)((char *)screen - offsetof(struct screener, screen));
}

#define BAD_ADDRESS "an address may be bad"
#define BAD_VALUE "a value may be unwritten or stale"
#define UNORDERED "no barrier is known to order two accesses"
#define UNMET "some threads may not come to a barrier or a warp operation"

/* The reason is for the log. */
static inline _Noreturn void give_up(const struct screener *worker, const char *reason)
{
    worker->engine.block->services->fail(worker->engine.block, reason, NULL);
    __builtin_unreachable();
}

/* A guess has failed, and the next attempt will know better. */
static inline _Noreturn void start_again(const struct screener *worker)
{
    screening.is_to_repeat = true;
    give_up(worker, "a guess has failed");
}

static inline uint64_t tick(struct screener *worker)
{
    if (worker->now == worker->last_time)
        give_up(worker, "it is too long");
    return ++worker->now;
}

#define for_each_lane(lane, set)                                                      \
    for (uint64_t lane##_rest = (set), lane; /* NOLINT(bugprone-macro-parentheses) */ \
         lane##_rest && ((lane) = (uint64_t)__builtin_ctzll(lane##_rest), true);      \
         lane##_rest &= lane##_rest - 1)

/* What some lanes do to one object. */
struct vector_access {
    uint32_t site;
    unsigned flags;
    uint64_t lanes;
    const uint32_t *threads;
    const uintptr_t *addresses;
    uint64_t bytes, value;
    /* How many lanes there are, if they are neighbours in one warp that use neighbouring bytes. Else 0. */
    uint64_t run;
};

#endif
