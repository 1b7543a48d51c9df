/* The vocabulary of the functions that are written once for both precisions. A source file defines REAL_BITS
 * as 32 or 64, and `real` is then float or double.
 *
 * Each function is defined under the name that CUDA's libdevice gives it, so one name serves every device.
 */
#ifndef HEDDLE_DEVICE_MATH_REAL_H
#define HEDDLE_DEVICE_MATH_REAL_H

#include <float.h>
#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

#if REAL_BITS == 32
typedef float real;
typedef uint32_t real_bits;
#define BY_PRECISION(for_float, for_double) for_float
#define C_NAME(name) name##f
#define NV(name) __nv_##name##f
#define BUILTIN(name) __builtin_##name##f
#else
typedef double real;
typedef uint64_t real_bits;
#define BY_PRECISION(for_float, for_double) for_double
#define C_NAME(name) name
#define NV(name) __nv_##name
#define BUILTIN(name) __builtin_##name
#endif

/* The compiler binds these to SLEEF's vector functions, and to the host's libm one lane at a time. */
#define SLEEF_IMPORT(name, accuracy, ...)                                  \
    __attribute__((const)) real C_NAME(sleef_##name)(__VA_ARGS__) __asm__( \
        "heddle.sleef." #name BY_PRECISION("f.", "d.") accuracy)
#define LIBM_IMPORT(name, ...)                                            \
    __attribute__((const)) real C_NAME(libm_##name)(__VA_ARGS__) __asm__( \
        "heddle.libm." #name BY_PRECISION("f", ""))
#define SLEEF(name) C_NAME(sleef_##name)
#define LIBM(name) C_NAME(libm_##name)

#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define REAL_INFINITY BUILTIN(inf)()
#define REAL_NAN BUILTIN(nan)("")
#define REAL_MIN BY_PRECISION(FLT_MIN, DBL_MIN)

enum {
    FRACTION_BITS = BY_PRECISION(23, 52),
    EXPONENT_BIAS = BY_PRECISION(127, 1023),
};

#define FRACTION_MASK (((real_bits)1 << FRACTION_BITS) - 1)

/* Adding this rounds a small number to an integer, which then lies in the low bits of the sum. That spares
 * the conversions between doubles and 64-bit integers, which only AVX-512 has for vectors. */
#define ROUNDING_SHIFT BY_PRECISION(0x1.8p23f, 0x1.8p52)

static inline real_bits to_bits(real x)
{
    return __builtin_bit_cast(real_bits, x);
}

static inline real from_bits(real_bits bits)
{
    return __builtin_bit_cast(real, bits);
}

static inline real magnitude(real x)
{
    return BUILTIN(fabs)(x);
}

static inline bool is_finite_nonzero(real x)
{
    return magnitude(x) < REAL_INFINITY && x != 0;
}

/* The leading half of its bits. The product of two such is exact. */
static inline real high_half(real x)
{
    return from_bits(to_bits(x) & ~(FRACTION_MASK >> (FRACTION_BITS - 1) / 2));
}

/* For functions that are x itself near zero, where SLEEF can lose the least subnormal and its sign. */
static inline real keep_subnormal(real x, real result)
{
    return magnitude(x) < REAL_MIN ? x : result;
}

/* For an exponent of the normal range, in two's complement. Its high bits are ignored. */
static inline real power_of_two(real_bits exponent)
{
    return from_bits((exponent + EXPONENT_BIAS) << FRACTION_BITS);
}

/* For x near 1 and up to twice the normal range of exponents. Only the second product can round. */
static inline real scale_widely(real x, real_bits exponent)
{
    real_bits half = exponent >> 1;
    return x * power_of_two(half) * power_of_two(exponent - half);
}

/* One rounding where the CPU has FMA and two where it has not, so callers have to be accurate either way. */
static inline real multiply_add(real a, real b, real c)
{
#pragma clang fp contract(on)
    return a * b + c;
}

/* The constant term comes first. */
__attribute__((always_inline)) static inline real polynomial(real x, const real *coefficients, int count)
{
    real sum = coefficients[count - 1];
#pragma clang loop unroll(full)
    for (int i = count - 2; i >= 0; i--)
        sum = multiply_add(sum, x, coefficients[i]);
    return sum;
}

#endif
