#include "runtime/cpu/launch.h"

#include <heddle/parallel.h>
#include <sys/param.h>

#include "base/machine.h"
#include "check/screen/screen.h"
#include "runtime/cpu/counts.h"
#include "runtime/cpu/engines.h"

/* The program may round otherwise, trap on exceptions or, with -ffast-math, flush denormals, and workers
 * inherit that. */
static void run_share(void *argument, int member, int team)
{
    struct grid *grid = argument;
    struct share share = {grid, ranges_enter(grid->blocks, member, team), grid->kernel,
                          .trial = member == 0 ? grid->trial : NULL, .member = (unsigned)member};
    bool counts = grid->kernel->counter_count || grid->kernel->counted_line_count;
    if (share.cursor.left == 0 || (counts && !counts_open(&share)))
        return;

    struct float_modes modes = machine_enter_float_modes(grid->model.flags & HEDDLE_LAUNCH_FLUSH_SUBNORMALS);
    if (grid->kernel->engine == HEDDLE_ENGINE_SIMD)
        simd_engine_run(&share);
    else
        reference_engine_run(&share);

    machine_restore_float_modes(modes);
    if (counts)
        counts_close(&share);
}

static void plan_grid(struct grid *grid, struct ranges *blocks, const struct heddle_kernel_descriptor *kernel,
                      const char *location, const struct heddle_block *model, struct heddle_error *error)
{
    uint64_t block_count = (uint64_t)model->grid[0] * model->grid[1] * model->grid[2];
    *grid = (struct grid){
        .kernel = kernel,
        .location = location,
        .model = *model,
        .blocks = blocks,
        .shared_bytes = roundup(kernel->shared_bytes + model->dynamic_shared_bytes, HEDDLE_MEMORY_ALIGNMENT),
        .workers = block_count == 1 ? 1 : (uint32_t)MIN(block_count, (uint64_t)heddle_max_threads()),
        .error = error,
    };
    if (model->most_workers)
        grid->workers = MIN(grid->workers, model->most_workers);
    ranges_open(blocks, block_count, kernel->blocks_never_wait ? MIN(grid->workers, MOST_RANGES) : 1);
    grid->model.size[0] += kernel->extra_threads;
    grid->model.warp_size = (uint32_t)kernel->warp_size;
    grid->model.launch_scratch = grid->scratch;
}

bool cpu_launch(const struct heddle_kernel_descriptor *kernel, const char *location,
                const struct heddle_block *model, struct trial *trial, struct heddle_error *error)
{
    struct grid grid;
    struct ranges blocks;
    plan_grid(&grid, &blocks, kernel, location, model, error);
    grid.trial = trial;
    heddle_parallel((int)grid.workers, run_share, &grid);
    return !grid_has_failed(&grid);
}

bool cpu_launch_traced(const struct heddle_kernel_descriptor *kernel, const char *location,
                       const struct heddle_block *model, const struct heddle_block **running,
                       struct heddle_error *error)
{
    struct grid grid;
    struct ranges blocks;
    plan_grid(&grid, &blocks, kernel, location, model, error);
    grid.is_checked = true;
    grid.workers = 1;
    grid.shared_bytes = 0; /* the checker has it */
    *running = &grid.model;
    run_share(&grid, 0, 1);
    *running = NULL;
    return !grid_has_failed(&grid);
}

bool cpu_launch_screened(const struct heddle_kernel_descriptor *kernel, const struct heddle_block *model,
                         const struct heddle_block **running, struct heddle_error *error)
{
    struct grid grid;
    struct ranges blocks;
    plan_grid(&grid, &blocks, kernel, NULL, model, error);
    grid.is_screened = true;
    grid.workers = MIN(grid.workers, MOST_SCREENING_WORKERS);
    grid.shared_bytes = 0;
    grid.model.flags |= HEDDLE_LAUNCH_CONTAINS_CRASHES;
    *running = &grid.model;
    heddle_parallel((int)grid.workers, run_share, &grid);
    *running = NULL;
    return !grid_has_failed(&grid);
}
