/* Which blocks a worker runs at once. As a rule that is one, but a GPU has many resident, and kernels count
 * on it when their blocks wait for each other. So a worker whose threads all spin admits more. */
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <utlist.h>

#include "runtime/cpu/reference/state.h"
#include "runtime/cpu/services.h"

enum {
    /* Rounds of the queue in which all must spin: enough for a thread that has got going to be seen as such.
     */
    SPINNING_ROUNDS = SPIN_CYCLE_STATES + 2,
    /* Threads that count their tries, or pass barriers between them, are not seen to spin, and look like
     * threads with many atomics to do. So more blocks also come in after this many rounds in which no thread
     * exits. Plain spinning gets that many for each resident block, as another worker may soon end it. */
    PATIENT_ROUNDS = 256,
};

static size_t shared_offset(const struct worker *worker)
{
    return roundup(sizeof(struct resident) + worker->warps_per_block * sizeof(struct warp),
                   HEDDLE_MEMORY_ALIGNMENT);
}

size_t resident_bytes(const struct worker *worker)
{
    return shared_offset(worker) + grid_block_bytes(worker->share.grid);
}

static struct resident *find_room(struct worker *worker)
{
    if (!worker->home_is_taken) {
        worker->home_is_taken = true;
        return worker->home;
    }
    struct resident *extra = aligned_alloc(HEDDLE_MEMORY_ALIGNMENT, resident_bytes(worker));
    if (!extra) {
        fail_for_block_memory(worker->share.grid);
        return NULL;
    }
    DL_APPEND(worker->extras, extra);
    grid_count_residents(worker->share.grid, 1);
    return extra;
}

/* The checker may have another block take this one's turn. */
static struct checked_block *begin_checked_block(struct resident *resident)
{
    uint32_t *id = resident->running.block.id;
    const uint32_t *extent = resident->running.block.grid;
    uint64_t number = check_block_order(id[0] + extent[0] * (id[1] + (uint64_t)extent[1] * id[2]));
    for (int axis = 0; axis < 3; number /= extent[axis++])
        id[axis] = (uint32_t)(number % extent[axis]);
    return check_begin_block(id, &resident->shared);
}

bool admit_block(struct worker *worker)
{
    struct grid *grid = worker->share.grid;
    if (worker->home_is_taken && !share_has_room(&worker->share, worker->resident_count))
        return false;
    struct heddle_block block = grid->model;
    block.services = worker->services;
    block.counters = worker->share.counters;
    struct resident *resident = share_next_block(&worker->share, block.id) ? find_room(worker) : NULL;
    if (!resident)
        return false;

    resident->running = (struct running_block){block, &worker->share};
    resident->shared = (char *)resident + shared_offset(worker);
    resident->checked = grid->is_checked ? begin_checked_block(resident) : NULL;
    resident->live_warps = worker->warps_per_block;
    resident->active_warps = 0;
    memset(resident->barriers, 0, sizeof resident->barriers);
    for (uint32_t number = 0; number < worker->warps_per_block; number++) {
        struct warp *warp = &resident->warps[number];
        uint32_t lanes = MIN(worker->threads_per_block - number * worker->warp_size, worker->warp_size);
        memset(warp, 0, offsetof(struct warp, lanes));
        warp->live = UINT64_MAX >> (HEDDLE_MAX_LANES - lanes);
        warp->number = number;
        warp->resident = resident;
        wake_lanes(worker, warp, warp->live);
    }
    worker->resident_count++;
    return true;
}

void retire_block(struct worker *worker, struct resident *resident)
{
    worker->resident_count--;
    if (resident->checked)
        check_end_block(resident->checked);
    if (resident == worker->home) {
        worker->home_is_taken = false;
        return;
    }
    DL_DELETE(worker->extras, resident);
    grid_count_residents(worker->share.grid, -1);
    free(resident);
}

void set_advancing(struct worker *worker, bool advancing)
{
    if (worker->advancing == advancing)
        return;
    worker->advancing = advancing;
    worker->is_stalled = false;
    atomic_fetch_add_explicit(&worker->share.grid->advancing_workers, advancing ? 1 : -1,
                              memory_order_relaxed);
}

static bool admit_more(struct worker *worker)
{
    uint64_t before = worker->resident_count;
    for (uint64_t wanted = blocks_to_admit(before); wanted > 0 && admit_block(worker);)
        wanted--;
    worker->turns_without_exit = 0;
    return worker->resident_count > before;
}

void consider_admission(struct worker *worker, bool all_spin)
{
    uint64_t round = MAX(worker->queue_length, 1);
    if (worker->turns_without_exit > PATIENT_ROUNDS * worker->resident_count * round) {
        admit_more(worker);
        return;
    }
    if (!all_spin || ++worker->spinning_turns <= SPINNING_ROUNDS * round)
        return;
    worker->spinning_turns = 0;
    set_advancing(worker, false);
    /* As long as another worker gets on, it may be the one that these threads wait for, as with a lock. */
    if (atomic_load_explicit(&worker->share.grid->advancing_workers, memory_order_relaxed) == 0 &&
        admit_more(worker))
        return;
    if (worker->share.grid->is_checked && check_all_spin(!worker->is_stalled))
        grid_fail(worker->share.grid, "is deadlocked: its threads all spin, and none can go on.");
    worker->is_stalled = true;
    sched_yield();
}
