/* How a kernel on the SIMD engine tells the runtime of lanes that cannot go on, and learns which can. This is
 * a part of abi/kernel.h, and so a stored format.
 *
 * A site is a place in a phase where lanes may be parked. The kernel saves their values itself. Sets of lanes
 * are masks over one vector, which is a warp unless its lanes are only parked at loops and to regroup. */
#ifndef HEDDLE_ABI_PARKING_H
#define HEDDLE_ABI_PARKING_H

#include <stdint.h>

enum { HEDDLE_MAX_LANES = 64 };

enum heddle_parking_reason {
    /* At the back edge of a loop. These lanes can go on at any time, once others have had their turn. */
    HEDDLE_PARKED_SPINNING, /* it seems to do nothing but wait */
    HEDDLE_PARKED_WORKING,
    /* For the lanes in `masks`, to exchange `values`. A shuffle has its source lanes in `operands`. */
    HEDDLE_PARKED_AT_SHUFFLE,
    HEDDLE_PARKED_AT_BALLOT,
    /* At the barrier in `values`, for as many threads as `operands` says, or for all if that is 0. */
    HEDDLE_PARKED_AT_BARRIER,
    /* For the lanes of the vector that lag at `awaited_sites`. Those may be waiting for these in turn, so the
     * first kind, which is only for speed, soon gives up, and the second does after a while. */
    HEDDLE_PARKED_TO_REGROUP,
    HEDDLE_PARKED_TO_CONVERGE,
    HEDDLE_PARKED_UNTIL_CONVERGED,
    HEDDLE_PARKING_REASON_COUNT,
};

struct heddle_parking {
    /* To `park` and from `unpark`. */
    uint64_t lanes;
    uint32_t vector; /* its number in the block */
    uint32_t phase;

    /* To `park`. */
    uint64_t awaited_sites; /* of heddle_site_bit */
    uint32_t site;          /* they are numbered in program order within the phase */
    uint32_t site_id;       /* and from 0 within the kernel */
    uint32_t reason;        /* heddle_parking_reason */
    uint32_t width;         /* the lanes of a vector */

    /* To `unpark`, which clears it: lanes have entered a loop, so they are not just where they were. */
    uint32_t has_moved;
    /* From `unpark`: the vector's lanes that stay behind. */
    uint64_t still_parked;
    /* From `unpark`: the turns that each loop counts as taken. It varies, so that a loop is not parked at the
     * same point of some cycle every time, such as with a lock that others wait for. */
    uint32_t head_start;

    /* For each lane. `unpark` puts its site in `operands`, and what its warp operation gives in `masks`. */
    uint64_t masks[HEDDLE_MAX_LANES];
    uint32_t values[HEDDLE_MAX_LANES];
    uint32_t operands[HEDDLE_MAX_LANES];
};

/* All later sites share the last bit. */
static inline uint64_t heddle_site_bit(uint32_t site)
{
    return UINT64_C(1) << (site < 63 ? site : 63);
}

#endif
