/* What inline PTX needs beside CUDA's intrinsics. compiler/ptx/ calls these. */
#include "device/cpu/primitives.h"
#include "device/openmp/state.h"

CONSTANT bool __heddle_converts_halves(void);

EXPANDED uint32_t __heddle_ptx_carry(void)
{
    return current_task()->carry;
}

EXPANDED void __heddle_ptx_set_carry(uint32_t carry)
{
    current_task()->carry = (uint16_t)carry;
}

enum { FLOAT_FRACTION = 23, FLOAT_BIAS = 127, DOUBLE_FRACTION = 52, DOUBLE_BIAS = 1023, HALF_FRACTION = 10 };

/* Only E4M3 has no infinity: all its codes are numbers, but the last. */
static EXPANDED uint32_t first_special(uint32_t exponent_bits, uint32_t fraction_bits)
{
    return (1U << (exponent_bits + fraction_bits)) - (exponent_bits == 4 ? 1 : 1U << fraction_bits);
}

static EXPANDED int bias_of(uint32_t exponent_bits)
{
    return (1 << (exponent_bits - 1)) - 1;
}

static EXPANDED double power_of_two(int exponent)
{
    return __builtin_bit_cast(double, (uint64_t)(exponent + DOUBLE_BIAS) << DOUBLE_FRACTION);
}

EXPANDED float __heddle_ptx_widen(uint32_t bits, uint32_t exponent_bits, uint32_t fraction_bits)
{
    int bias = bias_of(exponent_bits);
    if (bias == FLOAT_BIAS)
        return __builtin_bit_cast(float, bits << (FLOAT_FRACTION - fraction_bits));
    if (fraction_bits == HALF_FRACTION && __heddle_converts_halves())
        return __builtin_bit_cast(_Float16, (uint16_t)bits);
    uint32_t sign = 1U << (exponent_bits + fraction_bits), code = bits & (sign - 1);
    uint32_t special = first_special(exponent_bits, fraction_bits);
    float normal = __builtin_bit_cast(float, (code << (FLOAT_FRACTION - fraction_bits)) +
                                                 ((uint32_t)(FLOAT_BIAS - bias) << FLOAT_FRACTION));
    float value = code >> fraction_bits
                      ? normal
                      : (float)(int)code * (float)power_of_two(1 - bias - (int)fraction_bits);
    value = code < special                        ? value
            : code == special && code != sign - 1 ? __builtin_inff()
                                                  : __builtin_nanf("");
    return bits & sign ? -value : value;
}

/* It scales the number so that its last digit is worth one, and rounds that to a whole number. */
EXPANDED uint32_t __heddle_ptx_narrow_double(double x, uint32_t exponent_bits, uint32_t fraction_bits,
                                             enum heddle_rounding rounding, uint32_t stays_finite)
{
    int bias = bias_of(exponent_bits);
    bool is_negative = __builtin_signbit(x);
    bool cuts =
        rounding == HEDDLE_ROUND_TO_ZERO || rounding == (is_negative ? HEDDLE_ROUND_UP : HEDDLE_ROUND_DOWN);
    double size = __builtin_fabs(x), beyond = power_of_two(bias + 2);
    size = size < beyond ? size : beyond;
    int exponent = (int)(__builtin_bit_cast(uint64_t, size) >> DOUBLE_FRACTION) - DOUBLE_BIAS;
    exponent = __builtin_elementwise_max(exponent, 1 - bias);
    double digits = size * power_of_two((int)fraction_bits - exponent);
    digits = rounding == HEDDLE_ROUND_NEAREST ? __builtin_elementwise_rint(digits)
             : rounding == HEDDLE_ROUND_AWAY  ? __builtin_elementwise_round(digits)
             : cuts                           ? __builtin_elementwise_floor(digits)
                                              : __builtin_elementwise_ceil(digits);
    uint32_t code = ((uint32_t)(exponent + bias - 1) << fraction_bits) + (uint32_t)(int)digits;
    uint32_t most =
        first_special(exponent_bits, fraction_bits) - (stays_finite || (cuts && !__builtin_isinf(x)));
    uint32_t sign = 1U << (exponent_bits + fraction_bits);
    return __builtin_isnan(x) ? sign - 1 : __builtin_elementwise_min(code, most) | (is_negative ? sign : 0);
}

EXPANDED uint32_t __heddle_ptx_narrow_float(float x, uint32_t exponent_bits, uint32_t fraction_bits,
                                            enum heddle_rounding rounding, uint32_t stays_finite)
{
    bool is_half = exponent_bits + fraction_bits == 15 && fraction_bits == HALF_FRACTION;
    if (is_half && rounding == HEDDLE_ROUND_NEAREST && !stays_finite && __heddle_converts_halves())
        return __builtin_isnan(x) ? INT16_MAX : __builtin_bit_cast(uint16_t, (_Float16)x);
    return __heddle_ptx_narrow_double(x, exponent_bits, fraction_bits, rounding, stays_finite);
}

/* x * y + z, with an odd last digit if it is inexact, so that a second rounding does no harm. */
EXPANDED double __heddle_ptx_fuse_to_odd(float x, float y, float z)
{
    double product = (double)x * y, sum = product + z, share = sum - product;
    double error = (product - (sum - share)) + (z - share);
    uint64_t bits = __builtin_bit_cast(uint64_t, sum), step = (error < 0) == (sum < 0) ? 1 : UINT64_MAX;
    return __builtin_bit_cast(double, __builtin_islessgreater(error, 0) && !(bits & 1) ? bits + step : bits);
}

/* An mbarrier has the phase in its top bit, then the arrivals that a phase needs, and in its low word those
 * that this one still lacks. Gives the state before. */
uint64_t __heddle_ptx_arrive(uint64_t *barrier, uint32_t count, uint32_t drops_out)
{
    const uint64_t phase = 1ULL << 63;
    uint64_t change = count + (drops_out ? (uint64_t)count << 32 : 0);
    uint64_t before = __atomic_fetch_sub(barrier, change, __ATOMIC_ACQ_REL), after = before - change;
    if ((uint32_t)after == 0)
        __atomic_fetch_add(barrier, phase + ((after & ~phase) >> 32), __ATOMIC_ACQ_REL);
    return before;
}
