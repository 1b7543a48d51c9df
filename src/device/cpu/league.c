/* league.h on a CPU. The first team to finish takes the records from the heap. */
#include "device/league.h"

#include "device/cpu/primitives.h"

enum { MAX_RECORDS = 1024, ROOM_FOR_RECORDS = 16 << 20 };

struct results {
    struct record_slot slots[MAX_RECORDS];
    _Alignas(HEDDLE_MEMORY_ALIGNMENT) char contents[];
};

struct league {
    struct results *results;
    uint32_t finished_teams;
};

_Static_assert(sizeof(struct league) <= HEDDLE_LAUNCH_SCRATCH_BYTES, "the launch's scratch is too small");

static struct league *current_league(void)
{
    return BLOCK_POINTER(launch_scratch);
}

static __attribute__((noinline)) struct results *find_results(struct league *league, uint32_t count,
                                                              uint64_t record_bytes)
{
    struct results *results = __atomic_load_n(&league->results, __ATOMIC_ACQUIRE);
    if (results)
        return results;
    struct results *mine = allocate_records(HEDDLE_RECORDS_ALIGNMENT, sizeof *mine + count * record_bytes);
    __builtin_memset(mine->slots, 0, count * sizeof *mine->slots);
    if (__atomic_compare_exchange_n(&league->results, &results, mine, false, __ATOMIC_ACQ_REL,
                                    __ATOMIC_ACQUIRE))
        return mine;
    free(mine);
    return results;
}

EXPANDED struct records __heddle_find_records(uint32_t teams, uint64_t record_bytes)
{
    uint32_t count =
        records_within(ROOM_FOR_RECORDS, record_bytes, teams < MAX_RECORDS ? teams : MAX_RECORDS);
    struct results *results = find_results(current_league(), count, record_bytes);
    return (struct records){count, results->slots, results->contents};
}

EXPANDED bool __heddle_leave_slot(struct record_slot *slot, uint32_t teams)
{
    unlock(&slot->lock);
    return __atomic_add_fetch(&current_league()->finished_teams, 1, __ATOMIC_ACQ_REL) == teams;
}

EXPANDED void __heddle_drop_records(struct records)
{
    free(current_league()->results);
    *current_league() = (struct league){0};
}
