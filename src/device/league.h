/* Where the teams of a launch leave their results for a reduction. It is in cpu/ and nvidia/. */
#ifndef HEDDLE_DEVICE_LEAGUE_H
#define HEDDLE_DEVICE_LEAGUE_H

#include "abi/kernel.h"
#include "device/platform.h"

/* Zero before the first team comes. */
struct record_slot {
    uint32_t lock, is_filled;
};

/* There is at least one, and there may be fewer than teams. */
struct records {
    uint32_t count;
    struct record_slot *slots;
    void *contents;
};

/* The same for each team. */
struct records __heddle_find_records(uint32_t teams, uint64_t record_bytes);
/* Unlocks the slot. True for the last team to do so, which then sees all that the others have written. */
bool __heddle_leave_slot(struct record_slot *slot, uint32_t teams);
/* For the last team. */
void __heddle_drop_records(struct records records);

static inline uint32_t records_within(uint64_t room, uint64_t record_bytes, uint32_t most)
{
    uint64_t fitting = room / __builtin_elementwise_max(record_bytes, (uint64_t)1);
    return fitting < most ? __builtin_elementwise_max((uint32_t)fitting, 1U) : most;
}

static inline EXPANDED void *allocate_records(uint64_t alignment, uint64_t bytes)
{
    void *memory = aligned_alloc(alignment, bytes);
    if (!memory)
        __heddle_fail("the device heap has no room for a reduction across teams", NULL);
    return memory;
}

#endif
