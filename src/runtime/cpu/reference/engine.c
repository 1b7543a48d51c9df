/* A worker of the reference engine, from its first block to its last. */
#include <sys/param.h>

#include "runtime/cpu/engines.h"
#include "runtime/cpu/reference/state.h"
#include "runtime/cpu/services.h"
#include "runtime/cpu/workspace.h"
#include "runtime/runtime.h"

enum {
    /* What a worker keeps for the next launch: the stacks of the largest block, unless they are very large.
     */
    KEPT_STACKS = 2 * HEDDLE_MAX_BLOCK_THREADS,
    KEPT_STACK_BYTES = 256 << 20,
};

static uint32_t shuffle_32(const struct heddle_block *block, uint32_t mask, uint32_t value,
                           uint32_t source_lane)
{
    return service_shuffle(block, mask, value, source_lane);
}

static uint32_t ballot_32(const struct heddle_block *block, uint32_t mask, uint32_t vote)
{
    return (uint32_t)service_ballot(block, mask, vote);
}

static uint32_t active_mask_32(const struct heddle_block *block, uint32_t site)
{
    return (uint32_t)service_active_mask(block, site);
}

static const struct heddle_services services = {
    COMMON_SERVICES,          .barrier = service_barrier,         .shuffle = service_shuffle,
    .ballot = service_ballot, .active_mask = service_active_mask, .poll = service_poll,
    .yield = service_yield,   .exit_thread = service_exit_thread, .shuffle_32 = shuffle_32,
    .ballot_32 = ballot_32,   .active_mask_32 = active_mask_32,   .count_warp = service_count_warp,
};

/* What cli/heddle_gdb.py reads, since this library need not have debug information. The worker is that of the
 * latest launch that has only one. */
HEDDLE_EXPORT const struct worker *_Atomic heddle_debugged_worker;
HEDDLE_EXPORT const uint64_t heddle_debugged_layout[] = {
    offsetof(struct worker, warp),
    offsetof(struct worker, lane),
    offsetof(struct worker, warp_size),
    offsetof(struct worker, threads_per_block),
    offsetof(struct warp, resident),
    offsetof(struct warp, number),
    offsetof(struct warp, live),
    offsetof(struct warp, started),
    offsetof(struct warp, at_exchange),
    offsetof(struct warp, at_barrier),
    offsetof(struct warp, lanes),
    sizeof(struct warp),
    sizeof(struct fiber),
    offsetof(struct resident, warps),
    offsetof(struct heddle_block, id),
    offsetof(struct heddle_block, size),
};

void reference_engine_run(const struct share *share)
{
    struct grid *grid = share->grid;
    const uint32_t *size = grid->model.size;
    struct worker worker = {.share = *share, .services = &services, .warp_size = grid->model.warp_size};
    worker.threads_per_block = size[0] * size[1] * size[2];
    worker.warps_per_block = howmany(worker.threads_per_block, worker.warp_size);
    if (worker.threads_per_block > HEDDLE_MAX_BLOCK_THREADS + worker.warp_size) {
        grid_fail(grid, "has serial code around its parallel regions, so its blocks must have one dimension. "
                        "Give thread_limit one number.");
        return;
    }
    struct workspace *workspace = workspace_get(resident_bytes(&worker));
    if (!workspace) {
        fail_for_block_memory(grid);
        return;
    }
    struct stacks *stacks = worker.stacks = &workspace->fiber_stacks;
    worker.home = (struct resident *)workspace->block_memory;
    stacks_require(stacks, grid->kernel->stack_bytes + HEDDLE_THREAD_STACK_BYTES);

    set_advancing(&worker, true);
    workspace->running = &worker.share;
    if (grid->workers == 1)
        heddle_debugged_worker = &worker;
    run_warps(&worker);
    if (grid->workers == 1)
        heddle_debugged_worker = NULL;
    workspace->running = NULL;
    set_advancing(&worker, false);

    /* A failure leaves threads where they were. */
    while (worker.extras)
        retire_block(&worker, worker.extras);
    if (grid_has_failed(grid) || stacks->count > KEPT_STACKS ||
        stacks->count * grid->kernel->stack_bytes > KEPT_STACK_BYTES)
        stacks_clear(stacks);
}
