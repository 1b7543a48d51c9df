/* What the different kinds of loops must agree on. */
#ifndef HEDDLE_DEVICE_OPENMP_SCHEDULE_H
#define HEDDLE_DEVICE_OPENMP_SCHEDULE_H

#include "device/openmp/team.h"

/* omp_sched_t */
enum {
    USER_SCHEDULE_STATIC = 1,
    USER_SCHEDULE_DYNAMIC,
    USER_SCHEDULE_GUIDED,
    USER_SCHEDULE_AUTO,
    USER_SCHEDULE_KIND_BITS = 0xff
};

static inline bool schedule_is_distribute(int32_t schedule)
{
    int32_t kind = heddle_schedule_kind(schedule);
    return kind == HEDDLE_SCHEDULE_DISTRIBUTE || kind == HEDDLE_SCHEDULE_DISTRIBUTE_CHUNKED;
}

static inline bool schedule_has_chunk(int32_t schedule)
{
    int32_t kind = heddle_schedule_kind(schedule);
    return kind != HEDDLE_SCHEDULE_STATIC && kind != HEDDLE_SCHEDULE_DISTRIBUTE;
}

/* Clears what the threads of a region's dispatched loops share. One thread calls it, before a barrier. */
void __heddle_reset_loops(void);

/* Where a member's iterations start under a static schedule with no chunk size. The larger shares come first.
 */
static inline uint64_t balanced_start(uint64_t count, uint32_t member, uint32_t members)
{
    uint64_t larger = count % members;
    return member * (count / members) + (member < larger ? member : larger);
}

static inline uint64_t balanced_length(uint64_t count, uint32_t member, uint32_t members)
{
    return count / members + (member < count % members);
}

#endif
