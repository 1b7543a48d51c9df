/* A launch in progress, and the share of its blocks that each worker runs. */
#ifndef HEDDLE_RUNTIME_CPU_GRID_H
#define HEDDLE_RUNTIME_CPU_GRID_H

#include <stdalign.h>
#include <stdatomic.h>
#include <sys/param.h>

#include "abi/kernel.h"
#include "base/error.h"
#include "runtime/cpu/context.h"
#include "runtime/cpu/ranges.h"
#include "runtime/cpu/trial.h"

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): what workers write has cache lines of its own */
struct grid {
    /* These stay as they are while it runs. */
    const struct heddle_kernel_descriptor *kernel;
    const char *location;      /* for the message after a crash; may be null */
    struct heddle_block model; /* all of a block but its services and id */
    struct ranges *blocks;     /* counted x first */
    uint64_t shared_bytes;     /* static and dynamic, rounded up to HEDDLE_MEMORY_ALIGNMENT */
    uint32_t workers;
    bool is_checked, is_screened; /* the first means that it is traced */
    struct trial *trial;          /* for the first worker; or null */
    struct heddle_error *error;   /* written by the worker that sets `failed` */
    atomic_bool failed;

    /* Of the reference engine: workers whose blocks are not all spinning. */
    alignas(CACHE_LINE) atomic_int advancing_workers;
    /* Blocks that are resident beside each worker's first, because that one waits. */
    _Atomic int64_t extra_residents;
    /* A block has waited for another, which should not lie unstarted in some worker's chunk. Never reset. */
    atomic_bool has_waited;

    alignas(CACHE_LINE) char scratch[HEDDLE_LAUNCH_SCRATCH_BYTES];
};

/* All zero at first, but for the first four. */
struct share {
    struct grid *grid;
    struct range_cursor cursor;
    const struct heddle_kernel_descriptor *version; /* of the grid's kernel, for the current chunk */
    struct trial *trial;                            /* which chooses that; or null */
    struct context host;                            /* where the worker left its own stack */
    unsigned member;
    uint64_t *counters;    /* for coverage; or null */
    uint64_t *line_counts; /* HEDDLE_LINE_COUNTS for each of the kernel's counted_lines; or null */
    uint64_t blocks_left;  /* of the current chunk */
    uint32_t next_id[3];
    uint64_t chunk_blocks;
    uint64_t chunk_began;      /* in ticks */
    volatile bool holds_locks; /* it is in the C library, which cannot be left halfway */
};

/* The services find their way back from the block that they are given. */
struct running_block {
    struct heddle_block block;
    struct share *share;
};

static inline struct share *share_of(const struct heddle_block *block)
{
    return ((const struct running_block *)block)->share;
}

static inline bool grid_has_failed(const struct grid *grid)
{
    return atomic_load_explicit(&grid->failed, memory_order_relaxed);
}

/* Stops the launch. The first message stands, which it returns true for. It goes on from "kernel at LOCATION
 * ". */
bool grid_fail(struct grid *grid, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* A block's shared memory and frame, with a margin that keeps a kernel that strays a little past them out of
 * the heap's records. */
static inline size_t grid_block_bytes(const struct grid *grid)
{
    return grid->shared_bytes + roundup(grid->kernel->frame_bytes, HEDDLE_MEMORY_ALIGNMENT) +
           HEDDLE_MEMORY_ALIGNMENT;
}

/* How many blocks a worker admits beside those that wait: half as many again, so that the rounds before the
 * last block is in add up to a few of the last. */
static inline uint64_t blocks_to_admit(uint64_t residents)
{
    return residents / 2 + 1;
}

/* Whether a worker may take one more block while those that it has are waiting. */
bool share_has_room(const struct share *share, uint64_t own_residents);

static inline void grid_count_residents(struct grid *grid, int change)
{
    atomic_fetch_add_explicit(&grid->extra_residents, change, memory_order_relaxed);
}

/* True for about one number in eight, in no short cycle. Turns that all had one length could keep in step
 * with a thread that takes and gives back a lock, so that another never found it free. */
static inline bool is_odd_turn_out(uint64_t turn)
{
    return turn * UINT64_C(0x9e3779b97f4a7c15) >> 61 == 0;
}

bool share_claim_chunk(struct share *share);

/* Gives the worker its next block. False if there is none, or the launch has failed. */
static inline bool share_next_block(struct share *share, uint32_t id[3])
{
    if (grid_has_failed(share->grid) || (share->blocks_left == 0 && !share_claim_chunk(share)))
        return false;
    share->blocks_left--;
    const uint32_t *extent = share->grid->model.grid;
    uint32_t *next = share->next_id;
    id[0] = next[0];
    id[1] = next[1];
    id[2] = next[2];
    for (int i = 0; i < 3 && ++next[i] == extent[i]; i++)
        next[i] = 0;
    return true;
}

/* Takes up to `most` more of the worker's blocks, which follow in x the one that it has just been given. */
static inline uint32_t share_rest_of_row(struct share *share, uint64_t most)
{
    uint64_t in_row = share->next_id[0] ? share->grid->model.grid[0] - share->next_id[0] : 0;
    uint32_t count = (uint32_t)MIN(MIN(most, in_row), share->blocks_left), last[3];
    if (count == 0)
        return 0;
    share->blocks_left -= count - 1;
    share->next_id[0] += count - 1;
    return share_next_block(share, last) ? count : 0;
}

#endif
