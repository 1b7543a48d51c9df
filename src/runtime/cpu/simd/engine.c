/* A worker of the SIMD engine, from its first block to its last. */
#include "check/screen/screen.h"
#include "runtime/cpu/engines.h"
#include "runtime/cpu/services.h"
#include "runtime/cpu/simd/state.h"

enum {
    RECURSION_ROOM = 32 << 20,
    /* What a worker keeps for the next launch. */
    KEPT_STACKS = 2 * HEDDLE_MAX_BLOCK_THREADS,
};

static void yield(const struct heddle_block *block)
{
    struct resident *resident = resident_of(block);
    if (resident->fiber)
        leave_fiber(resident, HEDDLE_FIBER_SUSPENDED);
    else
        yield_worker(resident, true);
}

static void poll(const struct heddle_block *block)
{
    struct resident *resident = resident_of(block);
    if (resident->fiber)
        poll_on_fiber(resident);
    else
        yield_worker_now_and_then(resident);
}

/* Outside a fiber this is a team's serial code, whose one thread is the whole block. */
static void exit_thread(const struct heddle_block *block)
{
    struct resident *resident = resident_of(block);
    if (resident->fiber)
        leave_fiber(resident, HEDDLE_FIBER_EXITED);
    abandon_block(resident);
}

static const struct heddle_services services = {
    COMMON_SERVICES,
    .yield = yield,
    .poll = poll,
    .exit_thread = exit_thread,
    .park = service_park,
    .unpark = service_unpark,
    .run_on_fiber = service_run_on_fiber,
    .thread_stack = service_thread_stack,
};

void simd_engine_run(const struct share *share)
{
    struct grid *grid = share->grid;
    struct workspace *workspace = workspace_get(grid->shared_bytes + grid->kernel->frame_bytes);
    if (!workspace) {
        fail_for_block_memory(grid);
        return;
    }
    stacks_require(&workspace->block_stacks, grid->kernel->stack_bytes + RECURSION_ROOM);
    stacks_require(&workspace->fiber_stacks, HEDDLE_THREAD_STACK_BYTES);
    struct worker worker = {
        .share = *share,
        .workspace = workspace,
        .home = {.running = {grid->model, &worker.share}, .memory = workspace->block_memory}};
    worker.home.running.block.services = &services;
    worker.home.running.block.counters = share->counters;
    if (grid->is_screened)
        worker.home.running.block.screen =
            screen_open((struct screen_worker){share->member, &worker.home.running.block, worker.home.memory,
                                               grid->kernel->frame_bytes},
                        &worker.screened_shared);
    workspace->running = &worker.share;
    run_residents(&worker);
    workspace->running = NULL;

    /* A failure leaves stacks taken. */
    if (grid_has_failed(grid) || workspace->block_stacks.count > KEPT_STACKS)
        stacks_clear(&workspace->block_stacks);
    if (grid_has_failed(grid) || workspace->fiber_stacks.count > KEPT_STACKS)
        stacks_clear(&workspace->fiber_stacks);
}
