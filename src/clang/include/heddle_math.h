/* What CUDA adds to <math.h>, offered as heddle_intrinsics.h describes. */
#ifndef __HEDDLE_MATH_H
#define __HEDDLE_MATH_H

#include <heddle_math_list.h>

#define __HEDDLE_REAL_FUNCTIONS(real, f)                    \
    __HEDDLE_ADDED_FUNCTIONS(real, f)                       \
    /* The C library declares these only on request. */     \
    __HEDDLE_OFFER(real, exp10##f, (real))                  \
    __HEDDLE_OFFER(void, sincos##f, (real, real *, real *)) \
    __HEDDLE_OFFER(real, j0##f, (real))                     \
    __HEDDLE_OFFER(real, j1##f, (real))                     \
    __HEDDLE_OFFER(real, jn##f, (int, real))                \
    __HEDDLE_OFFER(real, y0##f, (real))                     \
    __HEDDLE_OFFER(real, y1##f, (real))                     \
    __HEDDLE_OFFER(real, yn##f, (int, real))
#define __HEDDLE_EXTREMES(prefix, type)             \
    __HEDDLE_OFFER(type, prefix##min, (type, type)) \
    __HEDDLE_OFFER(type, prefix##max, (type, type))

/* clang-format off */
__HEDDLE_REAL_FUNCTIONS(double, )
__HEDDLE_REAL_FUNCTIONS(float, f)
__HEDDLE_EXTREMES(, int)
__HEDDLE_EXTREMES(u, unsigned)
__HEDDLE_EXTREMES(ll, long long)
__HEDDLE_EXTREMES(ull, unsigned long long)
/* clang-format on */

/* glibc's <math.h> declares these names for its own use, so the plugin would not be asked for them. */
#define __sinf __heddle_offered___sinf
#define __cosf __heddle_offered___cosf
#define __tanf __heddle_offered___tanf
#define __sincosf __heddle_offered___sincosf
#define __expf __heddle_offered___expf
#define __exp10f __heddle_offered___exp10f
#define __logf __heddle_offered___logf
#define __log2f __heddle_offered___log2f
#define __log10f __heddle_offered___log10f
#define __powf __heddle_offered___powf

#endif
