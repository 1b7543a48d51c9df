/* What kernels count for coverage, and for `heddle profile --gpu`. */
#ifndef HEDDLE_ABI_COUNTS_H
#define HEDDLE_ABI_COUNTS_H

#include <stdint.h>

/* Device code that is built for coverage calls this with a counter's id and an amount, both of 64 bits. The
 * id is the sum of its unit's number and its index there, which has this many bits. */
#define HEDDLE_COUNT "__heddle_count"
enum { HEDDLE_COUNTER_INDEX_BITS = 24 };

/* The counters themselves are in the host's code, where the compiler's own runtime writes them out. A
 * constructor hands one of these to __heddle_add_counters, and a destructor to __heddle_remove_counters. */
struct heddle_counters {
    uint64_t unit, count;
    uint64_t *const *places;
};

enum heddle_warp_action { HEDDLE_WARP_PASSES, HEDDLE_WARP_ACCESSES, HEDDLE_WARP_UPDATES };

/* What is counted for each line. A request is one load, store or atomic operation of one warp. */
enum heddle_line_count {
    HEDDLE_ACTIVE_LANES,
    HEDDLE_ALL_LANES,
    HEDDLE_GLOBAL_REQUESTS,
    HEDDLE_SECTORS,
    HEDDLE_LEAST_SECTORS,
    HEDDLE_SHARED_REQUESTS,
    HEDDLE_BANK_CONFLICTS,
    HEDDLE_ATOMICS,
    HEDDLE_COLLIDING_ATOMICS,
    HEDDLE_LINE_COUNTS
};

#endif
