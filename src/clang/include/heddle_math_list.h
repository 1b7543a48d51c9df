/* The functions of CUDA that no C library has. */
#ifndef __HEDDLE_MATH_LIST_H
#define __HEDDLE_MATH_LIST_H

#include <heddle_intrinsics.h>

#define __HEDDLE_OFFER(result, name, parameters) __HEDDLE_OFFER_AS(result, name, name, parameters)
#define __HEDDLE_ADDED_FUNCTIONS(real, f)                      \
    __HEDDLE_OFFER(real, sinpi##f, (real))                     \
    __HEDDLE_OFFER(real, cospi##f, (real))                     \
    __HEDDLE_OFFER(void, sincospi##f, (real, real *, real *))  \
    __HEDDLE_OFFER(real, rsqrt##f, (real))                     \
    __HEDDLE_OFFER(real, rcbrt##f, (real))                     \
    __HEDDLE_OFFER(real, powi##f, (real, int))                 \
    __HEDDLE_OFFER(real, rhypot##f, (real, real))              \
    __HEDDLE_OFFER(real, norm##f, (int, const real *))         \
    __HEDDLE_OFFER(real, norm3d##f, (real, real, real))        \
    __HEDDLE_OFFER(real, norm4d##f, (real, real, real, real))  \
    __HEDDLE_OFFER(real, rnorm##f, (int, const real *))        \
    __HEDDLE_OFFER(real, rnorm3d##f, (real, real, real))       \
    __HEDDLE_OFFER(real, rnorm4d##f, (real, real, real, real)) \
    __HEDDLE_OFFER(real, erfcx##f, (real))                     \
    __HEDDLE_OFFER(real, erfinv##f, (real))                    \
    __HEDDLE_OFFER(real, erfcinv##f, (real))                   \
    __HEDDLE_OFFER(real, normcdf##f, (real))                   \
    __HEDDLE_OFFER(real, normcdfinv##f, (real))                \
    __HEDDLE_OFFER(real, cyl_bessel_i0##f, (real))             \
    __HEDDLE_OFFER(real, cyl_bessel_i1##f, (real))

#endif
