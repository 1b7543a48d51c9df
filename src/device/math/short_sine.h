/* sinf and cosf of moderate arguments as straight-line code. Doubles have so many bits to spare that a plain
 * reduction by pi and one polynomial are enough. */
#ifndef HEDDLE_DEVICE_MATH_SHORT_SINE_H
#define HEDDLE_DEVICE_MATH_SHORT_SINE_H

#include <stdint.h>

/* Below it, a count of half turns times PI_HIGH is exact. */
#define SHORT_SINE_LIMIT 0x1p20f
#define PI_HIGH 0x1.921fb544p1
#define PI_LOW 0x1.0b4611a626331p-33
#define INVERSE_PI 0x1.45f306dc9c883p-2
#define HALF_TURN_SHIFT 0x1.8p52

/* sin(x - half_turns * pi), where that angle is within pi / 2 of zero, negated if the lowest bit of `shifted`
 * is set. */
static inline float reduced_sine(double x, double half_turns, double shifted)
{
#pragma clang fp contract(on)
    double r = (x - half_turns * PI_HIGH) - half_turns * PI_LOW;
    double z = r * r;
    double curve = -0x1.9db0c799dd6bbp-26;
    curve = curve * z + 0x1.719688b48bf96p-19;
    curve = curve * z - 0x1.a019058bb9f19p-13;
    curve = curve * z + 0x1.11110fda62eb4p-7;
    curve = curve * z - 0x1.5555555460075p-3;
    uint64_t sine = __builtin_bit_cast(uint64_t, r *(curve * z + 1));
    return (float)__builtin_bit_cast(double, sine ^ __builtin_bit_cast(uint64_t, shifted) << 63);
}

static inline float short_sine(float x)
{
#pragma clang fp contract(on)
    double shifted = x * INVERSE_PI + HALF_TURN_SHIFT;
    return reduced_sine(x, shifted - HALF_TURN_SHIFT, shifted);
}

/* cos(x) = sin(x + pi / 2) */
static inline float short_cosine(float x)
{
#pragma clang fp contract(on)
    double shifted = (x * INVERSE_PI + 0.5) + HALF_TURN_SHIFT;
    return reduced_sine(x, shifted - HALF_TURN_SHIFT - 0.5, shifted);
}

#endif
