/* What the accesses of a warp would cost on one of NVIDIA's GPUs, by the rules of the CUDA C++ Programming
 * Guide. */
#include "abi/counts.h"
#include "runtime/cpu/counts.h"
#include "runtime/cpu/reference/state.h"

enum { SECTOR_BYTES = 32, BANKS = 32, BANK_BYTES = 4, WIDEST_ACCESS = 16 };

/* The aligned pieces of memory that some lanes touch. */
struct pieces {
    uintptr_t numbers[HEDDLE_MAX_LANES * (WIDEST_ACCESS / BANK_BYTES + 1)];
    uint32_t bytes[HEDDLE_MAX_LANES * (WIDEST_ACCESS / BANK_BYTES + 1)]; /* a bit for each */
    unsigned count;
};

static void gather(struct pieces *pieces, const struct warp *warp, uint64_t lanes, uint32_t bytes,
                   unsigned piece_bytes)
{
    pieces->count = 0;
    for (; lanes; lanes &= lanes - 1) {
        uintptr_t first = (uintptr_t)warp->lanes[lowest(lanes)].address;
        for (uintptr_t at = first, next; at < first + bytes; at = next) {
            next = MIN(first + bytes, at - at % piece_bytes + piece_bytes);
            unsigned place = pieces->count;
            while (place > 0 && pieces->numbers[place - 1] != at / piece_bytes)
                place--;
            if (place == 0) {
                place = ++pieces->count;
                pieces->numbers[place - 1] = at / piece_bytes;
                pieces->bytes[place - 1] = 0;
            }
            pieces->bytes[place - 1] |= ((UINT32_C(1) << (next - at)) - 1) << at % piece_bytes;
        }
    }
}

static void count_global(uint64_t *counts, const struct warp *warp, uint64_t lanes, uint32_t bytes)
{
    struct pieces sectors;
    gather(&sectors, warp, lanes, bytes, SECTOR_BYTES);
    uint64_t used = 0;
    for (unsigned i = 0; i < sectors.count; i++)
        used += (uint64_t)__builtin_popcount(sectors.bytes[i]);
    counts[HEDDLE_GLOBAL_REQUESTS]++;
    counts[HEDDLE_SECTORS] += sectors.count;
    counts[HEDDLE_LEAST_SECTORS] += howmany(used, SECTOR_BYTES);
}

/* The banks serve 128 bytes at once, so wide accesses go by halves or quarters of a warp. Lanes that use one
 * word share a turn. */
static void count_shared(uint64_t *counts, const struct warp *warp, uint64_t lanes, uint32_t bytes)
{
    unsigned width = BANKS * BANK_BYTES / MAX(bytes, BANK_BYTES);
    counts[HEDDLE_SHARED_REQUESTS]++;
    for (unsigned first = 0; first < HEDDLE_MAX_LANES; first += width) {
        struct pieces words;
        gather(&words, warp, lanes & ((UINT64_C(1) << width) - 1) << first, bytes, BANK_BYTES);
        unsigned turns[BANKS] = {0}, most = 1;
        for (unsigned i = 0; i < words.count; i++) {
            unsigned turn = ++turns[words.numbers[i] % BANKS];
            most = MAX(most, turn);
        }
        counts[HEDDLE_BANK_CONFLICTS] += most - 1;
    }
}

static void count_atomics(uint64_t *counts, const struct warp *warp, uint64_t lanes)
{
    struct pieces addresses;
    gather(&addresses, warp, lanes, 1, 1);
    counts[HEDDLE_ATOMICS] += (uint64_t)__builtin_popcountll(lanes);
    counts[HEDDLE_COLLIDING_ATOMICS] += (uint64_t)__builtin_popcountll(lanes) - addresses.count;
}

void service_count_warp(const struct heddle_block *block, uint32_t site, uint32_t line, uint32_t what,
                        const char *address, uint32_t bytes)
{
    uint64_t number =
        block->id[0] + block->grid[0] * (block->id[1] + (uint64_t)block->grid[1] * block->id[2]);
    if (number % sampling_stride(block) != 0)
        return;
    struct worker *worker = worker_of(block);
    running_fiber(worker)->address = address;
    uint64_t lanes = service_active_mask(block, site), shared = 0, global = 0;
    /* The lowest lane goes on first, while the others still have their addresses. */
    if (worker->lane != lowest(lanes) || line >= worker->share.grid->kernel->counted_line_count)
        return;
    const struct warp *warp = worker->warp;
    uint64_t *counts = &worker->share.line_counts[(size_t)line * HEDDLE_LINE_COUNTS];
    counts[HEDDLE_ACTIVE_LANES] += (uint64_t)__builtin_popcountll(lanes);
    counts[HEDDLE_ALL_LANES] += worker->warp_size;
    for (uint64_t rest = what == HEDDLE_WARP_PASSES ? 0 : lanes; rest; rest &= rest - 1) {
        const char *own = warp->lanes[lowest(rest)].address;
        if ((uintptr_t)own - (uintptr_t)warp->resident->shared < worker->share.grid->shared_bytes)
            shared |= rest & -rest;
        else if (!stacks_hold(worker->stacks, own))
            global |= rest & -rest;
    }
    if (global)
        count_global(counts, warp, global, bytes);
    if (shared)
        count_shared(counts, warp, shared, bytes);
    if (what == HEDDLE_WARP_UPDATES)
        count_atomics(counts, warp, global | shared);
}
