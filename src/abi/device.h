/* What the device library and the compiler know of each other, apart from function names. */
#ifndef HEDDLE_ABI_DEVICE_H
#define HEDDLE_ABI_DEVICE_H

#include <stdbool.h>
#include <stdint.h>

/* How inline PTX rounds. Away from zero is only for a tie. */
enum heddle_rounding {
    HEDDLE_ROUND_NEAREST,
    HEDDLE_ROUND_TO_ZERO,
    HEDDLE_ROUND_DOWN,
    HEDDLE_ROUND_UP,
    HEDDLE_ROUND_AWAY
};

enum {
    /* The private memory that the compiler sets aside for each thread's OpenMP state. */
    HEDDLE_TASK_STATE_BYTES = 160,
    /* The chunk that the compiler passes for a distribute loop that has no dist_schedule clause. */
    HEDDLE_ONE_CHUNK_PER_TEAM = 0,
};

/* How the message of a failed assert starts. */
#define HEDDLE_ASSERTION_PREFIX "assertion `"

/* The numbers by which clang names loop schedules. */
enum heddle_schedule {
    HEDDLE_SCHEDULE_STATIC_CHUNKED = 33,
    HEDDLE_SCHEDULE_STATIC = 34,
    HEDDLE_SCHEDULE_DYNAMIC = 35,
    HEDDLE_SCHEDULE_GUIDED = 36,
    HEDDLE_SCHEDULE_RUNTIME = 37,
    HEDDLE_SCHEDULE_AUTO = 38,
    HEDDLE_SCHEDULE_DISTRIBUTE_CHUNKED = 91,
    HEDDLE_SCHEDULE_DISTRIBUTE = 92,
};

/* With an `ordered` clause, each of the first six is this much higher. */
enum { HEDDLE_SCHEDULE_ORDERED_SHIFT = 32, HEDDLE_SCHEDULE_MODIFIERS = 3 << 29 };

static inline int32_t heddle_schedule_kind(int32_t schedule)
{
    return schedule & ~HEDDLE_SCHEDULE_MODIFIERS;
}

static inline bool heddle_schedule_is_static(int32_t kind)
{
    return kind == HEDDLE_SCHEDULE_STATIC || kind == HEDDLE_SCHEDULE_STATIC_CHUNKED;
}

static inline bool heddle_schedule_is_ordered(int32_t kind)
{
    kind -= HEDDLE_SCHEDULE_ORDERED_SHIFT;
    return kind >= HEDDLE_SCHEDULE_STATIC_CHUNKED && kind <= HEDDLE_SCHEDULE_AUTO;
}

static inline int32_t heddle_schedule_without_order(int32_t kind)
{
    return heddle_schedule_is_ordered(kind) ? kind - HEDDLE_SCHEDULE_ORDERED_SHIFT : kind;
}

/* The attribute that asks for a function's variables to be kept under a debugger, where -O0 cannot. */
#define HEDDLE_DEBUGGABLE "heddle-debuggable"

#endif
