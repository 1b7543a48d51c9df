/* league.h on a GPU. Thousands of teams finish at once here, and the driver's heap is slow, so the records
 * lie in the launch's scratch. There are few of them, because one thread has to combine them all. */
#include "device/league.h"

#include "device/nvidia/launch.h"

enum { MAX_RECORDS = 256 };

/* All but the contents is zero between launches. Kernels from bundles share it, so the layout has to stay. */
struct league {
    uint32_t finished_teams;
    void *large_record; /* on the heap, if not even one fits the scratch; the first slot's lock guards it */
    struct record_slot slots[MAX_RECORDS];
    _Alignas(HEDDLE_MEMORY_ALIGNMENT) char contents[];
};

enum { ROOM_FOR_RECORDS = HEDDLE_GPU_SCRATCH_BYTES - sizeof(struct league) };

static struct league *current_league(void)
{
    return __heddle_launch()->scratch;
}

static EXPANDED void *find_large_record(struct league *league, uint64_t bytes)
{
    __heddle_lock_between_warps(&league->slots[0].lock);
    if (!league->large_record)
        league->large_record = allocate_records(HEDDLE_MEMORY_ALIGNMENT, bytes);
    void *record = league->large_record;
    unlock(&league->slots[0].lock);
    return record;
}

EXPANDED struct records __heddle_find_records(uint32_t teams, uint64_t record_bytes)
{
    struct league *league = current_league();
    return (struct records){
        records_within(ROOM_FOR_RECORDS, record_bytes, teams < MAX_RECORDS ? teams : MAX_RECORDS),
        league->slots,
        record_bytes <= ROOM_FOR_RECORDS ? league->contents : find_large_record(league, record_bytes)};
}

/* A memory order would make these fences wait for the host's memory too. */
EXPANDED bool __heddle_leave_slot(struct record_slot *slot, uint32_t teams)
{
    __nvvm_membar_gl();
    __atomic_store_n(&slot->lock, 0, __ATOMIC_RELAXED);
    if (__atomic_add_fetch(&current_league()->finished_teams, 1, __ATOMIC_RELAXED) < teams)
        return false;
    __nvvm_membar_gl();
    return true;
}

EXPANDED void __heddle_drop_records(struct records records)
{
    struct league *league = current_league();
    for (uint32_t record = 0; record < records.count; record++)
        league->slots[record].is_filled = false;
    league->finished_teams = 0;
    if (records.contents != league->contents) {
        free(records.contents);
        league->large_record = NULL;
    }
}
