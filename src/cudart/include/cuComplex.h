/* Complex numbers as pairs. */
#ifndef CU_COMPLEX_H_
#define CU_COMPLEX_H_

#include <math.h>

#include "vector_functions.h"

typedef float2 cuFloatComplex, cuComplex;
typedef double2 cuDoubleComplex;

#define __HEDDLE_COMPLEX(type, real, f)                                                                   \
    __HEDDLE_MAKER(type, (real __re, real __im), __re, __im)                                              \
    __HEDDLE_BOTH real cuCreal##f(type __z)                                                               \
    {                                                                                                     \
        return __z.x;                                                                                     \
    }                                                                                                     \
    __HEDDLE_BOTH real cuCimag##f(type __z)                                                               \
    {                                                                                                     \
        return __z.y;                                                                                     \
    }                                                                                                     \
    __HEDDLE_BOTH real cuCabs##f(type __z)                                                                \
    {                                                                                                     \
        return hypot##f(__z.x, __z.y);                                                                    \
    }                                                                                                     \
    __HEDDLE_BOTH type cuConj##f(type __z)                                                                \
    {                                                                                                     \
        return make_##type(__z.x, -__z.y);                                                                \
    }                                                                                                     \
    __HEDDLE_BOTH type cuCadd##f(type __a, type __b)                                                      \
    {                                                                                                     \
        return make_##type(__a.x + __b.x, __a.y + __b.y);                                                 \
    }                                                                                                     \
    __HEDDLE_BOTH type cuCsub##f(type __a, type __b)                                                      \
    {                                                                                                     \
        return make_##type(__a.x - __b.x, __a.y - __b.y);                                                 \
    }                                                                                                     \
    __HEDDLE_BOTH type cuCmul##f(type __a, type __b)                                                      \
    {                                                                                                     \
        return make_##type(__a.x * __b.x - __a.y * __b.y, __a.x * __b.y + __a.y * __b.x);                 \
    }                                                                                                     \
    __HEDDLE_BOTH type cuCfma##f(type __a, type __b, type __c)                                            \
    {                                                                                                     \
        return cuCadd##f(cuCmul##f(__a, __b), __c);                                                       \
    }                                                                                                     \
    /* Both are scaled first, or the divisor's square could overflow. */                                  \
    __HEDDLE_BOTH type cuCdiv##f(type __a, type __b)                                                      \
    {                                                                                                     \
        const real __size = fabs##f(__b.x) + fabs##f(__b.y);                                              \
        const type __over = {__a.x / __size, __a.y / __size}, __under = {__b.x / __size, __b.y / __size}; \
        const type __product = cuCmul##f(__over, cuConj##f(__under));                                     \
        const real __square = __under.x * __under.x + __under.y * __under.y;                              \
        return make_##type(__product.x / __square, __product.y / __square);                               \
    }

__HEDDLE_COMPLEX(cuFloatComplex, float, f)
__HEDDLE_COMPLEX(cuDoubleComplex, double, )
__HEDDLE_MAKER(cuComplex, (float __re, float __im), __re, __im)

__HEDDLE_BOTH cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex __z)
{
    return make_cuDoubleComplex(__z.x, __z.y);
}

__HEDDLE_BOTH cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex __z)
{
    return make_cuFloatComplex((float)__z.x, (float)__z.y);
}

#endif
