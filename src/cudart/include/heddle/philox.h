/* The generator of cuRAND's host and device interfaces: Philox4x32-10, from Salmon, Moraes, Dror and Shaw,
 * "Parallel random numbers: as easy as 1, 2, 3" (2011). It has no state but a counter, so any place in a
 * sequence is reached at once. */
#ifndef __HEDDLE_PHILOX_H
#define __HEDDLE_PHILOX_H

#include <math.h>

#include "../vector_functions.h"

/* Four numbers, from the `block`th place of a sequence. */
__HEDDLE_BOTH uint4 __heddle_philox(unsigned long long __seed, unsigned long long __sequence,
                                    unsigned long long __block)
{
    uint4 __x = make_uint4((unsigned)__block, (unsigned)(__block >> 32), (unsigned)__sequence,
                           (unsigned)(__sequence >> 32));
    for (unsigned __round = 0; __round < 10; __round++) {
        const unsigned long long __first = 0xD2511F53ULL * __x.x, __second = 0xCD9E8D57ULL * __x.z;
        __x =
            make_uint4((unsigned)(__second >> 32) ^ __x.y ^ ((unsigned)__seed + __round * 0x9E3779B9U),
                       (unsigned)__second,
                       (unsigned)(__first >> 32) ^ __x.w ^ ((unsigned)(__seed >> 32) + __round * 0xBB67AE85U),
                       (unsigned)__first);
    }
    return __x;
}

/* Both give more than 0, and at most 1. */
__HEDDLE_BOTH float __heddle_uniform(unsigned __bits)
{
    return ((float)__bits + 0.5f) / 4294967296.f;
}

__HEDDLE_BOTH double __heddle_uniform_double(unsigned __low, unsigned __high)
{
    return ((double)((unsigned long long)__high << 21 ^ __low) + 0.5) / 9007199254740992.;
}

/* Box and Muller's transform. */
__HEDDLE_BOTH float2 __heddle_normals(unsigned __first, unsigned __second)
{
    const float __radius = sqrtf(-2 * logf(__heddle_uniform(__first))),
                __angle = 6.2831853f * __heddle_uniform(__second);
    return make_float2(__radius * sinf(__angle), __radius * cosf(__angle));
}

__HEDDLE_BOTH double2 __heddle_normal_doubles(uint4 __bits)
{
    const double __radius = sqrt(-2 * log(__heddle_uniform_double(__bits.x, __bits.y)));
    const double __angle = 6.283185307179586 * __heddle_uniform_double(__bits.z, __bits.w);
    return make_double2(__radius * sin(__angle), __radius * cos(__angle));
}

#endif
