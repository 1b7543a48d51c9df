/* Blocks are claimed in order, so that one which waits for an earlier one waits for a block that some worker
 * has. Chunks are sized by time, since blocks take from nanoseconds to seconds, even within one grid. */
#include "runtime/cpu/grid.h"

#include <stdarg.h>
#include <stdio.h>
#include <sys/param.h>

#include "base/machine.h"

enum {
    /* About a microsecond: less work than that is not worth a claim. */
    SHORTEST_CHUNK_TICKS = 3000,
    /* About 100 microseconds: long enough for the prefetchers to get going. */
    LONGEST_CHUNK_TICKS = 300000,
    /* A few quick blocks say little about the next thousand. */
    MAX_GROWTH = 8,
    /* What an H100 holds at once. A grid that needs more hangs there too. */
    MAX_RESIDENT_WARPS = 132 * 64,
};

void grid_fail(struct grid *grid, const char *format, ...)
{
    if (atomic_exchange_explicit(&grid->failed, true, memory_order_relaxed))
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(grid->error->message, sizeof grid->error->message, format, arguments);
    va_end(arguments);
}

/* A GPU starts blocks in order, so later ones can never keep out a block that a worker has claimed already.
 */
bool share_has_room(const struct share *share, uint64_t own_residents)
{
    const struct grid *grid = share->grid;
    const uint32_t *size = grid->model.size;
    uint64_t warps = howmany(size[0] * size[1] * size[2], HEDDLE_WARP_SIZE);
    uint64_t residents = share->blocks_left
                             ? own_residents
                             : atomic_load_explicit(&grid->extra_residents, memory_order_relaxed);
    return (grid->model.flags & HEDDLE_LAUNCH_COOPERATIVE) || warps * residents < MAX_RESIDENT_WARPS;
}

static uint64_t next_chunk_blocks(struct share *share)
{
    const struct grid *grid = share->grid;
    if (grid->workers == 1 && !share->trial)
        return grid->block_count;
    if (atomic_load_explicit(&grid->has_waited, memory_order_relaxed))
        return 1;
    uint64_t now = machine_ticks(), ticks = MAX(now - share->chunk_began, 1), last = share->chunk_blocks;
    share->chunk_began = now;
    /* Chunks shrink toward the end of the grid, so that the workers finish together. */
    uint64_t blocks = (grid->block_count - share->chunk_end) / (2 * grid->workers);
    blocks = MAX(blocks, last * SHORTEST_CHUNK_TICKS / ticks);
    blocks = MIN(blocks, last * LONGEST_CHUNK_TICKS / ticks);
    blocks = MIN(blocks, last * MAX_GROWTH);
    return MAX(blocks, 1);
}

bool share_claim_chunk(struct share *share)
{
    struct grid *grid = share->grid;
    if (share->trial)
        trial_end_chunk(share->trial, machine_ticks());
    if (share->chunk_end == grid->block_count)
        return false;
    uint64_t blocks = next_chunk_blocks(share);
    uint64_t first = atomic_fetch_add_explicit(&grid->next_block, blocks, memory_order_relaxed);
    share->chunk_end = MIN(first + blocks, grid->block_count);
    if (first >= grid->block_count)
        return false;
    share->blocks_left = share->chunk_blocks = share->chunk_end - first;
    for (int i = 0; i < 3; i++) {
        share->next_id[i] = (uint32_t)(first % grid->model.grid[i]);
        first /= grid->model.grid[i];
    }
    if (share->trial)
        share->version = trial_begin_chunk(share->trial, share->chunk_blocks, machine_ticks());
    return true;
}
