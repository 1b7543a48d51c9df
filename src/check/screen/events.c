#include "check/screen/events.h"

#include <string.h>
#include <sys/param.h>

#include "check/screen/local_memory.h"

struct warp_lanes {
    uint32_t warp;
    uint64_t lanes;
};

/* In a kernel with warp operations, a vector is a warp. */
static struct warp_lanes place_in_warp(uint64_t lanes, const uint32_t *threads)
{
    int first = __builtin_ctzll(lanes);
    return (struct warp_lanes){warp_of(threads[first]), lanes >> first << lane_of(threads[first])};
}

static void arrive(struct screener *worker, struct warp_lanes come, uint32_t count, uint64_t barrier)
{
    if (worker->arrived && barrier != worker->barrier)
        give_up(worker, UNMET);
    if (!worker->arrived)
        memset(worker->at_barrier, 0, sizeof worker->at_barrier);
    worker->barrier = barrier;
    worker->arrived += count;
    worker->at_barrier[come.warp] |= come.lanes;
}

/* The first to leave shows that the barrier has opened. They may be at the next before the last has left. */
static void depart(struct screener *worker, uint32_t count)
{
    if (!worker->departing) {
        if (worker->arrived < worker->team_size)
            give_up(worker, UNMET);
        for (size_t warp = 0; worker->has_missed && warp < COUNT_OF(worker->missed); warp++)
            if (worker->missed[warp] & worker->at_barrier[warp])
                give_up(worker, UNMET);
        worker->departing = worker->arrived;
        worker->arrived = 0;
        begin_interval(worker);
    }
    worker->departing -= count;
}

/* A mask may name lanes that are about to exit, which in OpenMP they never are. A meeting of only some lanes
 * orders nothing here. */
static void meet_in_warp(struct screener *worker, struct warp_lanes come, uint64_t mask, bool is_one_group)
{
    uint32_t size = checker.launch.warp_size;
    uint64_t all =
                 UINT64_MAX >> (HEDDLE_WAVEFRONT_SIZE - MIN(size, checker.launch.threads - come.warp * size)),
             missing = mask & all & ~come.lanes;
    if ((missing && checker.launch.has_teams) || (worker->missed[come.warp] & come.lanes))
        give_up(worker, UNMET);
    worker->missed[come.warp] |= missing;
    worker->has_missed |= missing != 0;
    if (is_one_group && come.lanes == all)
        worker->warp_met[come.warp] = tick(worker);
}

static void change_loop(struct screener *worker, uint64_t event, uint64_t lanes, const uint32_t *threads)
{
    if (!worker->loops)
        worker->loops = zeroed(checker.launch.threads, sizeof *worker->loops);
    uint64_t now = tick(worker);
    for_each_lane (lane, lanes) {
        struct thread_loops *loops = &worker->loops[threads[lane]];
        struct stretch *loop = event >= HEDDLE_BEGIN_SIMD ? &loops->simd : &loops->shared;
        if (event == HEDDLE_NEXT_ITERATION || event == HEDDLE_NEXT_LANE)
            loop->iteration_began = now;
        else if (event == HEDDLE_TAKE_CHUNK)
            loops->chunk_began = now;
        else if (event == HEDDLE_END_LOOP || event == HEDDLE_END_SIMD)
            *loop = (struct stretch){0};
        else if (loop->began >= worker->block_began)
            give_up(worker, "it has a simd loop in another");
        else
            *loop = (struct stretch){now, now};
    }
}

void screen_event(struct heddle_screen *screen, uint64_t event, uint64_t lanes, const uint32_t *threads,
                  uint64_t number)
{
    struct screener *worker = worker_of(screen);
    switch (event) {
    case HEDDLE_ARRIVE:
        arrive(worker, place_in_warp(lanes, threads), (uint32_t)__builtin_popcountll(lanes), number);
        break;
    case HEDDLE_DEPART:
        depart(worker, (uint32_t)__builtin_popcountll(lanes));
        break;
    case HEDDLE_CHANGE_TEAM:
        worker->team_size = (uint32_t)number;
        begin_interval(worker);
        break;
    case HEDDLE_WARP_HAS_MET:
    case HEDDLE_LANES_HAVE_MET:
        meet_in_warp(worker, place_in_warp(lanes, threads), number, event == HEDDLE_WARP_HAS_MET);
        break;
    case HEDDLE_FENCE:
        if (!atomic_load_explicit(&screening.has_released, memory_order_relaxed))
            screening.has_released = true;
        break;
    case HEDDLE_BEGIN_DISTRIBUTE:
    case HEDDLE_NO_STRAND:
    case HEDDLE_END_DISTRIBUTE:
        break;
    case HEDDLE_NEXT_DISTRIBUTED:
        worker->team_began = tick(worker);
        break;
    default:
        if (event > HEDDLE_TAKE_CHUNK)
            give_up(worker, "it has tasks");
        change_loop(worker, event, lanes, threads);
    }
}
