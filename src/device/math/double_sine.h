/* sin and cos of moderate doubles as straight-line code. Both compute all but the last step alike, so a
 * kernel that wants both of one angle pays for one. */
#ifndef HEDDLE_DEVICE_MATH_DOUBLE_SINE_H
#define HEDDLE_DEVICE_MATH_DOUBLE_SINE_H

#include "device/math/real.h"

/* Below it, a count of quarter turns times each of the first three parts of pi / 2 is exact. */
#define SHORT_SINE_LIMIT 0x1p20

struct angle {
    double high, low;
};

/* The two differences round only where the first operand is the larger, so their errors are exact. */
static inline struct angle less_quarter_turns(double x, double turns)
{
    static const double parts[] = {0x1.921fb544p0, 0x1.0b4611a6p-34, 0x1.3198a2ep-69, 0x1.b839a252049c1p-104};
    double first = multiply_add(turns, -parts[0], x), second = multiply_add(turns, -parts[1], first);
    double third = multiply_add(turns, -parts[2], second);
    double errors =
        multiply_add(turns, -parts[1], first - second) + multiply_add(turns, -parts[2], second - third);
    return (struct angle){third, multiply_add(turns, -parts[3], errors)};
}

/* sin(x + extra_turns * pi / 2) */
__attribute__((always_inline)) static inline double turned_sine(double x, real_bits extra_turns)
{
    /* (sin(r) - r) / r^3 and (cos(r) - 1 + r^2 / 2) / r^4, in r^2 */
    static const double odd[] = {-0x1.5555555555555p-3, 0x1.1111111110bb1p-7,   -0x1.a01a019e8357dp-13,
                                 0x1.71de37961e4c6p-19, -0x1.ae600a926c899p-26, 0x1.5e0af186af6e1p-33};
    static const double even[] = {0x1.5555555555555p-5,   -0x1.6c16c16c16966p-10, 0x1.a01a019f4e867p-16,
                                  -0x1.27e4fa17a41b4p-22, 0x1.1eeb68b109172p-29,  -0x1.907d7aebd5de5p-37};
    double shifted = multiply_add(x, 0x1.45f306dc9c883p-1, ROUNDING_SHIFT);
    struct angle r = less_quarter_turns(x, shifted - ROUNDING_SHIFT);
    double z = r.high * r.high, parabola = multiply_add(z, -0.5, 1);
    double sine = r.high + multiply_add(r.high * z, polynomial(z, odd, COUNT(odd)), r.low * parabola);
    double lost = multiply_add(r.high, -r.low, multiply_add(z, -0.5, 1 - parabola));
    double cosine = parabola + multiply_add(z * z, polynomial(z, even, COUNT(even)), lost);
    real_bits turns = to_bits(shifted) + extra_turns;
    return from_bits(to_bits(turns & 1 ? cosine : sine) ^ (turns >> 1) << 63);
}

#endif
