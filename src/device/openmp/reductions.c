/* Reductions within a team and across teams. Only clang's callbacks know what a reduction list holds. Each
 * entry point returns true to the one thread that is to add the result to the original variables. The
 * callbacks count 32 lanes to a warp, whatever the device has. */
#include "device/league.h"
#include "device/openmp/team.h"

typedef void shuffle_and_combine(void *list, int16_t lane, int16_t offset, int16_t algorithm);
typedef void gather_from_warps(void *list, int32_t warps);
typedef void record_callback(void *records, int32_t index, void *list);

/* The algorithms. In the first all lanes combine. In the second those below the offset do, and the others
 * take over their partner's value. */
enum { WHOLE_WARP, CONTIGUOUS_LANES };

enum { MOST_UNROLLED_BYTES = 16 };

static uint32_t team_lanes_in_warp(void)
{
    const struct task_state *task = current_task();
    return smaller(task->team_size - (task->thread & -HEDDLE_WARP_SIZE), HEDDLE_WARP_SIZE);
}

int32_t __kmpc_shuffle_int32(int32_t value, int16_t offset, int16_t)
{
    uint32_t lanes = UINT32_MAX >> (HEDDLE_WARP_SIZE - team_lanes_in_warp());
    return __nvvm_shfl_sync_down_i32(lanes, value, offset, HEDDLE_WARP_SIZE - 1);
}

int64_t __kmpc_shuffle_int64(int64_t value, int16_t offset, int16_t width)
{
    uint64_t low = (uint32_t)__kmpc_shuffle_int32((int32_t)value, offset, width);
    uint64_t high = (uint32_t)__kmpc_shuffle_int32((int32_t)(value >> 32), offset, width);
    return (int64_t)(high << 32 | low);
}

static EXPANDED void reduce_lanes(void *list, shuffle_and_combine *shuffle, uint32_t lanes)
{
    int16_t lane = (int16_t)(current_task()->thread % HEDDLE_WARP_SIZE);
#pragma nounroll
    for (; lanes > 1; lanes = (lanes + 1) / 2)
        shuffle(list, lane, (int16_t)(lanes / 2), CONTIGUOUS_LANES);
}

/* The same steps with constant offsets, which make each a fixed permutation of lanes. */
static EXPANDED void reduce_whole_warp(void *list, shuffle_and_combine *shuffle)
{
#pragma unroll
    for (int16_t offset = HEDDLE_WARP_SIZE / 2; offset > 0; offset /= 2)
        shuffle(list, 0, offset, WHOLE_WARP);
}

EXPANDED int32_t __kmpc_nvptx_parallel_reduce_nowait_v2(struct ident *, uint64_t bytes, void *list,
                                                        shuffle_and_combine *shuffle,
                                                        gather_from_warps *gather)
{
    uint32_t thread = current_task()->thread;
    uint32_t warps = (current_task()->team_size + HEDDLE_WARP_SIZE - 1) / HEDDLE_WARP_SIZE;
    if (bytes <= MOST_UNROLLED_BYTES && current_task()->team_size == HEDDLE_WARP_SIZE)
        reduce_whole_warp(list, shuffle);
    else
        reduce_lanes(list, shuffle, team_lanes_in_warp());
    if (warps > 1) {
        gather(list, (int32_t)warps);
        if (thread / HEDDLE_WARP_SIZE == 0)
            reduce_lanes(list, shuffle, warps);
    }
    return thread == 0;
}

/* Teams leave their results in records, and the last team to finish combines those in order. So the result
 * does not depend on timing, unless there are so many teams that they have to share records. */
EXPANDED int32_t __kmpc_nvptx_teams_reduce_nowait_v2(struct ident *, void *, uint32_t, uint64_t record_bytes,
                                                     void *list, shuffle_and_combine *, gather_from_warps *,
                                                     record_callback *copy_to_record,
                                                     record_callback *combine_into_record,
                                                     record_callback *copy_from_record,
                                                     record_callback *combine_from_record)
{
    if (__heddle_worker_number() != 0)
        return false;
    uint32_t teams = team_count();
    if (teams == 1)
        return true;

    struct records records = __heddle_find_records(teams, record_bytes);
    int32_t mine = (int32_t)(team_number() % records.count);
    struct record_slot *slot = &records.slots[mine];
    __heddle_lock_between_warps(&slot->lock);
    if (slot->is_filled)
        combine_into_record(records.contents, mine, list);
    else
        copy_to_record(records.contents, mine, list);
    slot->is_filled = true;
    if (!__heddle_leave_slot(slot, teams))
        return false;

    copy_from_record(records.contents, 0, list);
#pragma nounroll
    for (int32_t record = 1; record < (int32_t)records.count; record++)
        combine_from_record(records.contents, record, list);
    __heddle_drop_records(records);
    return true;
}

/* clang hands the result to the function above, which sizes a buffer of its own. */
void *__kmpc_reduction_get_fixed_buffer(void)
{
    return NULL;
}

/* Private copies that cannot be shuffled are combined with the originals by their own threads, in the order
 * of the threads. The compiler puts the program's combiner between each pair of these. */

bool __heddle_thread_combines(uint32_t turn)
{
    return current_task()->thread == turn;
}

/* True if another turn follows. */
bool __heddle_thread_has_combined(uint32_t turn)
{
    __heddle_team_barrier();
    return turn + 1 < current_task()->team_size;
}

/* Teams take their turns as they come, under the lock of the first record. */
EXPANDED bool __heddle_team_combines(uint32_t)
{
    if (__heddle_worker_number() == 0 && team_count() > 1)
        __heddle_lock_between_warps(&__heddle_find_records(team_count(), 0).slots[0].lock);
    return __heddle_worker_number() == 0;
}

EXPANDED bool __heddle_team_has_combined(uint32_t)
{
    if (__heddle_worker_number() != 0 || team_count() == 1)
        return false;
    struct records records = __heddle_find_records(team_count(), 0);
    if (__heddle_leave_slot(&records.slots[0], team_count()))
        __heddle_drop_records(records);
    return false;
}

/* HEDDLE_HIDDEN_INDEX */
EXPANDED long __heddle_hidden_index(long index)
{
    return index;
}
