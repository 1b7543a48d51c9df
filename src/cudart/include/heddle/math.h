// What CUDA adds to <math.h>, and its intrinsics for numbers.
#ifndef __HEDDLE_CUDA_MATH_H
#define __HEDDLE_CUDA_MATH_H

#include "c_library.h"

// OpenMP's device code has the same functions under other names, so the lists are shared.
#define __HEDDLE_OFFER_AS(result, name, symbol, parameters) \
    extern "C" __device__ result name parameters noexcept __asm__("__nv_" #symbol);
#define __HEDDLE_INSTRUCTION(result, name, parameters, statement) \
    __HEDDLE_DEVICE result name parameters                        \
    {                                                             \
        statement;                                                \
    }
// glibc has declared these for its own use, for both sides by now.
#define __HEDDLE_FAST(result, name, parameters) \
    extern "C" __host__ __device__ result __##name parameters noexcept __asm__("__nv_fast_" #name);
#include <heddle_math_list.h>

// clang-format off
__HEDDLE_ADDED_FUNCTIONS(double, )
__HEDDLE_ADDED_FUNCTIONS(float, f)
// clang-format on

// Those that the host has too.
#define __HEDDLE_ON_HOST(real, f)                                                                     \
    inline real rsqrt##f(real __x) noexcept                                                           \
    {                                                                                                 \
        return (real)(1 / sqrtl(__x));                                                                \
    }                                                                                                 \
    inline real rcbrt##f(real __x) noexcept                                                           \
    {                                                                                                 \
        return (real)(1 / cbrtl(__x));                                                                \
    }                                                                                                 \
    inline real sinpi##f(real __x) noexcept                                                           \
    {                                                                                                 \
        return (real)__heddle::sine_of_half_turns(__x);                                               \
    }                                                                                                 \
    inline real cospi##f(real __x) noexcept                                                           \
    {                                                                                                 \
        return (real)__heddle::sine_of_half_turns(0.5L - fabsl(remainderl(__x, 2)));                  \
    }                                                                                                 \
    inline void sincospi##f(real __x, real *__sine, real *__cosine) noexcept                          \
    {                                                                                                 \
        *__sine = sinpi##f(__x);                                                                      \
        *__cosine = cospi##f(__x);                                                                    \
    }                                                                                                 \
    inline real normcdf##f(real __x) noexcept                                                         \
    {                                                                                                 \
        return (real)(erfcl(-__x * sqrtl(0.5L)) / 2);                                                 \
    }                                                                                                 \
    inline real erfcinv##f(real __x) noexcept                                                         \
    {                                                                                                 \
        return (real)__heddle::invert_erf(1.0L - __x, __x < 1 ? __x : 2.0L - __x);                    \
    }                                                                                                 \
    inline real erfinv##f(real __x) noexcept                                                          \
    {                                                                                                 \
        return (real)__heddle::invert_erf(__x, 1 - fabsl(__x));                                       \
    }                                                                                                 \
    inline real normcdfinv##f(real __x) noexcept                                                      \
    {                                                                                                 \
        return (real)(sqrtl(2) *                                                                      \
                      __heddle::invert_erf(2.0L * __x - 1, __x < 0.5 ? 2.0L * __x : 2 - 2.0L * __x)); \
    }

namespace __heddle
{

inline long double sine_of_half_turns(long double __x)
{
    const long double __rest = remainderl(__x, 2);
    return sinl(acosl(-1) * (fabsl(__rest) > 0.5L ? copysignl(1, __rest) - __rest : __rest));
}

// By Newton's method. `__tail` is 1 - |x|, which near the ends has more of the digits.
inline long double invert_erf(long double __x, long double __tail)
{
    if (!(__tail > 0))
        return __tail == 0 ? __x * HUGE_VALL : NAN;
    const bool __is_central = __tail > 0.5L;
    long double __y = __is_central ? 0 : sqrtl(-logl(__tail));
    for (int __step = 0; __step < 10; __step++) {
        const long double __slope = 2 / sqrtl(acosl(-1)) * expl(-__y * __y), __rest = erfcl(__y);
        __y += (__is_central ? fabsl(__x) - erfl(__y) : logl(__rest / __tail) * __rest) / __slope;
    }
    return copysignl(__y, __x);
}

} // namespace __heddle

#define __HEDDLE_FOR_FLOAT(name)        \
    __HEDDLE_BOTH float name(float __x) \
    {                                   \
        return name##f(__x);            \
    }
#define __HEDDLE_PAIR_FOR_FLOAT(name)                                  \
    __HEDDLE_BOTH void name(float __x, float *__sine, float *__cosine) \
    {                                                                  \
        name##f(__x, __sine, __cosine);                                \
    }
#define __HEDDLE_EXTREMES_AS(prefix, result, first, second, least, greatest) \
    __HEDDLE_BOTH result prefix##min(first __a, second __b)                  \
    {                                                                        \
        return least((result)__a, (result)__b);                              \
    }                                                                        \
    __HEDDLE_BOTH result prefix##max(first __a, second __b)                  \
    {                                                                        \
        return greatest((result)__a, (result)__b);                           \
    }
#define __HEDDLE_INTEGER_EXTREMES(prefix, result, first, second) \
    __HEDDLE_EXTREMES_AS(prefix, result, first, second, __builtin_elementwise_min, __builtin_elementwise_max)
#define __HEDDLE_MIXED_EXTREMES(type)                                        \
    __HEDDLE_INTEGER_EXTREMES(, type, type, type)                            \
    __HEDDLE_INTEGER_EXTREMES(, unsigned type, unsigned type, unsigned type) \
    __HEDDLE_INTEGER_EXTREMES(, unsigned type, type, unsigned type)          \
    __HEDDLE_INTEGER_EXTREMES(, unsigned type, unsigned type, type)

// clang-format off
__HEDDLE_ON_HOST(double, )
__HEDDLE_ON_HOST(float, f)
__HEDDLE_FOR_FLOAT(rsqrt)
__HEDDLE_FOR_FLOAT(rcbrt)
__HEDDLE_FOR_FLOAT(sinpi)
__HEDDLE_FOR_FLOAT(cospi)
__HEDDLE_FOR_FLOAT(exp10)
__HEDDLE_FOR_FLOAT(erfinv)
__HEDDLE_FOR_FLOAT(erfcinv)
__HEDDLE_FOR_FLOAT(normcdf)
__HEDDLE_FOR_FLOAT(normcdfinv)
__HEDDLE_PAIR_FOR_FLOAT(sincos)
__HEDDLE_PAIR_FOR_FLOAT(sincospi)
__HEDDLE_INSTRUCTION(float, erfcx, (float __x), return erfcxf(__x))
__HEDDLE_INSTRUCTION(float, fdividef, (float __x, float __y), return __x / __y)
__HEDDLE_INSTRUCTION(double, fdivide, (double __x, double __y), return __x / __y)
__HEDDLE_INSTRUCTION(float, saturate, (float __x), return __saturatef(__x))

__HEDDLE_MIXED_EXTREMES(int)
__HEDDLE_MIXED_EXTREMES(long)
__HEDDLE_MIXED_EXTREMES(long long)
__HEDDLE_INTEGER_EXTREMES(u, unsigned, unsigned, unsigned)
__HEDDLE_INTEGER_EXTREMES(ll, long long, long long, long long)
__HEDDLE_INTEGER_EXTREMES(ull, unsigned long long, unsigned long long, unsigned long long)
__HEDDLE_EXTREMES_AS(, float, float, float, fminf, fmaxf)
__HEDDLE_EXTREMES_AS(, double, double, double, fmin, fmax)
__HEDDLE_EXTREMES_AS(, double, float, double, fmin, fmax)
__HEDDLE_EXTREMES_AS(, double, double, float, fmin, fmax)
// clang-format on

#endif
