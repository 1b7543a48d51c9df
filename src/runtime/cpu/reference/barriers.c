/* Block barriers, which count whole warps as a GPU's do, and what happens when no thread of a block can go
 * on. */
#include <sys/param.h>

#include "runtime/cpu/reference/state.h"
#include "runtime/cpu/services.h"

static uint32_t arrived_warps(const struct barrier *barrier)
{
    return (uint32_t)__builtin_popcountll(barrier->arrived);
}

static void open_barrier(struct worker *worker, struct resident *resident, uint32_t id)
{
    struct barrier *barrier = &resident->barriers[id];
    if (resident->checked)
        check_barrier(id, barrier->arrived, arrived_warps(barrier) == resident->live_warps);
    for (; barrier->arrived; barrier->arrived &= barrier->arrived - 1) {
        struct warp *warp = &resident->warps[lowest(barrier->arrived)];
        wake_lanes(worker, warp, warp->at_barrier[id]);
        warp->at_barrier[id] = 0;
    }
}

static void open_if_complete(struct worker *worker, struct resident *resident, uint32_t id)
{
    const struct barrier *barrier = &resident->barriers[id];
    uint32_t arrived = arrived_warps(barrier);
    if (arrived == resident->live_warps || (barrier->expected_warps && arrived >= barrier->expected_warps))
        open_barrier(worker, resident, id);
}

static void arrive_if_whole(struct worker *worker, struct warp *warp)
{
    uint32_t id = warp->latest_barrier;
    if (warp->at_barrier[id] != warp->live)
        return;
    struct barrier *barrier = &warp->resident->barriers[id];
    barrier->arrived |= UINT64_C(1) << warp->number;
    open_if_complete(worker, warp->resident, id);
}

void service_barrier(const struct heddle_block *block, uint32_t id, uint32_t threads)
{
    if (id >= HEDDLE_BARRIER_COUNT)
        fail_for_barrier_number(block);
    struct worker *worker = worker_of(block);
    struct warp *warp = worker->warp;
    warp->resident->barriers[id].expected_warps = (uint32_t)howmany((uint64_t)threads, worker->warp_size);
    warp->at_barrier[id] |= running_lane_bit(worker);
    warp->latest_barrier = id;
    arrive_if_whole(worker, warp);
    suspend(worker);
}

void barriers_after_exit(struct worker *worker, struct warp *warp)
{
    if (warp->live) {
        arrive_if_whole(worker, warp);
        return;
    }
    struct resident *resident = warp->resident;
    resident->live_warps--;
    for (uint32_t id = 0; id < HEDDLE_BARRIER_COUNT; id++)
        if (resident->barriers[id].arrived)
            open_if_complete(worker, resident, id);
}

static struct thread_wait wait_of(const void *context, uint32_t thread)
{
    const struct resident *resident = context;
    const struct warp *warp = &resident->warps[thread / resident->running.block.warp_size];
    uint32_t lane = thread % resident->running.block.warp_size;
    const struct fiber *fiber = &warp->lanes[lane];
    if (warp->at_exchange >> lane & 1)
        return (struct thread_wait){fiber->exchange == EXCHANGE_SHUFFLE ? WAITS_IN_SHUFFLE : WAITS_IN_BALLOT,
                                    fiber->partners};
    for (uint32_t id = 0; id < HEDDLE_BARRIER_COUNT; id++)
        if (warp->at_barrier[id] >> lane & 1)
            return (struct thread_wait){WAITS_AT_BARRIER, id};
    return (struct thread_wait){0};
}

/* In an OpenMP kernel, those at barrier 0 merely wait for the end of a region. */
static uint32_t thread_at_last_barrier(const struct worker *worker, const struct resident *resident)
{
    for (uint32_t id = HEDDLE_BARRIER_COUNT; id-- > 0;)
        for (uint32_t number = 0; number < worker->warps_per_block; number++)
            if (resident->warps[number].at_barrier[id])
                return number * worker->warp_size + lowest(resident->warps[number].at_barrier[id]);
    return 0;
}

/* A barrier with a count does not say which warps it is for. Only now is it plain that it waits for some that
 * have exited. */
void resolve_standstill(struct worker *worker, struct resident *resident)
{
    uint32_t exited_warps = worker->warps_per_block - resident->live_warps;
    for (uint32_t id = 0; id < HEDDLE_BARRIER_COUNT; id++) {
        const struct barrier *barrier = &resident->barriers[id];
        if (barrier->arrived && barrier->expected_warps &&
            arrived_warps(barrier) + exited_warps >= barrier->expected_warps) {
            open_barrier(worker, resident, id);
            return;
        }
    }
    if (resident->checked) {
        for (uint32_t number = 0; number < worker->warps_per_block; number++)
            if (abandon_missing_lanes(worker, &resident->warps[number]))
                return;
        check_barriers_stuck(thread_at_last_barrier(worker, resident));
    }
    fail_for_deadlock(&resident->running.block, worker->threads_per_block, wait_of, resident);
}
