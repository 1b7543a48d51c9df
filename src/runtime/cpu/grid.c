/* Blocks that could wait are one range, so that one which waits for an earlier one waits for a block that
 * some worker has. Chunks are sized by time, since blocks take from nanoseconds to seconds, even within one
 * grid. */
#include "runtime/cpu/grid.h"

#include <stdarg.h>
#include <stdio.h>
#include <sys/param.h>

#include "base/machine.h"

enum {
    /* About a microsecond: less work than that is not worth a claim. */
    SHORTEST_CHUNK_TICKS = 3000,
    /* Claims of one range come one after another, and take half this long. */
    TICKS_PER_CLAIMANT = 400,
    /* About 100 microseconds: long enough for the prefetchers to get going. */
    LONGEST_CHUNK_TICKS = 300000,
    /* A few quick blocks say little about the next thousand. */
    MAX_GROWTH = 8,
    /* What an H100 holds at once. A grid that needs more hangs there too. */
    MAX_RESIDENT_WARPS = 132 * 64,
};

bool grid_fail(struct grid *grid, const char *format, ...)
{
    if (atomic_exchange_explicit(&grid->failed, true, memory_order_relaxed))
        return false;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(grid->error->message, sizeof grid->error->message, format, arguments);
    va_end(arguments);
    return true;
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
        return share->cursor.rest;
    if (atomic_load_explicit(&grid->has_waited, memory_order_relaxed))
        return 1;
    uint64_t now = machine_ticks(), ticks = MAX(now - share->chunk_began, 1), last = share->chunk_blocks;
    share->chunk_began = now;
    /* Chunks shrink toward the end of the grid, so that the workers finish together. */
    uint64_t claimants = MAX(grid->workers / grid->blocks->count, 2);
    uint64_t blocks = share->cursor.rest / (2 * claimants);
    blocks = MAX(blocks, last * MAX(SHORTEST_CHUNK_TICKS, claimants * TICKS_PER_CLAIMANT) / ticks);
    blocks = MIN(blocks, last * LONGEST_CHUNK_TICKS / ticks);
    blocks = MIN(blocks, last * MAX_GROWTH);
    return MAX(blocks, 1);
}

bool share_claim_chunk(struct share *share)
{
    struct grid *grid = share->grid;
    if (share->trial)
        trial_end_chunk(share->trial, machine_ticks());
    uint64_t first,
        blocks = share->cursor.left ? ranges_claim(&share->cursor, next_chunk_blocks(share), &first) : 0;
    if (blocks == 0)
        return false;
    share->blocks_left = share->chunk_blocks = blocks;
    for (int i = 0; i < 3; i++) {
        share->next_id[i] = (uint32_t)(first % grid->model.grid[i]);
        first /= grid->model.grid[i];
    }
    if (share->trial)
        share->version = trial_begin_chunk(share->trial, share->chunk_blocks, machine_ticks());
    return true;
}
