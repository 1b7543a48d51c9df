/* What a kernel that is instrumented for screening, on the SIMD engine, and the checker know of each other.
 */
#ifndef HEDDLE_ABI_SCREEN_H
#define HEDDLE_ABI_SCREEN_H

#include "abi/check.h"

/* These follow those of enum heddle_strand_event. */
enum heddle_screen_event {
    HEDDLE_ARRIVE =
        32, /* at a barrier, with the number of its call if all have to be at that one, or else 0 */
    HEDDLE_DEPART,
    HEDDLE_CHANGE_TEAM,    /* a parallel region of so many threads begins, or with 0 ends */
    HEDDLE_WARP_HAS_MET,   /* with the operation's mask */
    HEDDLE_LANES_HAVE_MET, /* in several groups, with all that their masks name */
    HEDDLE_FENCE,
};

/* An access's `site` has its heddle_access_flag bits below its number. */
enum { HEDDLE_SITE_SHIFT = 16 };

/* One worker's. Each call is for the lanes in a set, which index the arrays. It does not return if the launch
 * has to be traced. */
struct heddle_screen {
    void (*access)(struct heddle_screen *screen, uint64_t site, uint64_t lanes, const uint32_t *threads,
                   const uintptr_t *addresses, uint64_t bytes, uint64_t value);
    void (*event)(struct heddle_screen *screen, uint64_t event, uint64_t lanes, const uint32_t *threads,
                  uint64_t number);
    /* A variable whose address gets around, as struct heddle_check_hooks has it. */
    void *(*local)(struct heddle_screen *screen, uint64_t number, uint64_t thread, uint64_t bytes,
                   uint64_t is_teams);

    /* For each site, the addresses at which a read needs no call. */
    struct heddle_clear_range {
        uintptr_t first;
        uint64_t count;
    } clear[];
};

#endif
