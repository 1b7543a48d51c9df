/* The inverse circular functions, as straight-line code. Their polynomials are Chebyshev interpolants. */
#include "device/math/real.h"

SLEEF_IMPORT(atan2, "u10", real, real);

/* The high part is so short that its product with a count of up to four is exact. */
#define EIGHTH_TURN_HIGH BY_PRECISION(0x1.921fbp-1f, 0x1.921fb54442d18p-1)
#define EIGHTH_TURN_LOW BY_PRECISION(0x1.5110b4p-23f, 0x1.1a62633145c07p-55)

/* eighths * pi / 4 + high + low, where `high` is smaller than a whole that is not zero. */
static inline real add_eighth_turns(real eighths, real high, real low)
{
    real whole = eighths * EIGHTH_TURN_HIGH, sum = whole + high;
    return sum + (((whole - sum) + high) + multiply_add(eighths, EIGHTH_TURN_LOW, low));
}

/* `near` and `far` are the lesser and the greater of |x| and |y|, and of moderate size. An angle that is far
 * from the axis is measured from the diagonal. */
__attribute__((always_inline)) static inline real angle_of(real y, real x, real near, real far)
{
    /* (atan(t) - t) / t^3, in t^2, for |t| <= 1/2 */
    static const real curve[] = {
#if REAL_BITS == 32
        -0x1.555556p-2f, 0x1.9998f2p-3f, -0x1.24733ep-3f, 0x1.c2d66cp-4f, -0x1.514dfcp-4f, 0x1.5a176ep-5f,
#else
        -0x1.5555555555555p-2, 0x1.99999999998ep-3,  -0x1.24924924881f5p-3, 0x1.c71c71c014e0dp-4,
        -0x1.745d16016ea5fp-4, 0x1.3b138e4b5b746p-4, -0x1.110ea393fffd9p-4, 0x1.e1a795c3fb1c1p-5,
        -0x1.ad441c37154bap-5, 0x1.7b1d7856d07ebp-5, -0x1.37ce51c507061p-5, 0x1.99984c360e048p-6,
        -0x1.2dd40041bb5fcp-7,
#endif
    };
    bool is_diagonal = 2 * near > far;
    real above = is_diagonal ? near - far : near, below = is_diagonal ? near + far : far;
    real inverse = 1 / below, t = high_half(above * inverse), top = high_half(below);
    real rest = multiply_add(t, top - below, multiply_add(-t, top, above)) * inverse;
    real whole = t + rest, z = whole * whole;
    real lost = (t - whole) + rest;
    real low = multiply_add(z, multiply_add(whole, polynomial(z, curve, COUNT(curve)), -lost), lost);

    bool is_steep = magnitude(y) > magnitude(x), is_behind = __builtin_signbit(x);
    real sign = is_steep != is_behind ? -1 : 1, axis = is_steep ? 2 : is_behind ? 4 : 0;
    return BUILTIN(copysign)(add_eighth_turns(axis + (is_diagonal ? sign : 0), sign * whole, sign * low), y);
}

real NV(atan2)(real y, real x)
{
    const real limit = BY_PRECISION(0x1p40f, 0x1p400);
    real a = magnitude(y), b = magnitude(x), near = a < b ? a : b, far = a < b ? b : a;
    bool is_moderate = a < limit && b < limit && far > 1 / limit && (near > 1 / limit || near == 0);
    return is_moderate ? angle_of(y, x, near, far) : SLEEF(atan2)(y, x);
}

real NV(atan)(real x)
{
    /* Past these the result is x itself, or does not change. */
    const real limit = BY_PRECISION(0x1p40f, 0x1p400);
    real a = magnitude(x) < limit ? magnitude(x) : limit;
    real result = angle_of(x, 1, a < 1 ? a : 1, a < 1 ? 1 : a);
    return magnitude(x) > 1 / limit ? result : x;
}

/* asin(|x|) for |x| <= 1/2, and else acos(|x|), which is 2 asin(sqrt((1 - |x|) / 2)). */
struct arc {
    real high, low;
    bool is_from_top;
};

__attribute__((always_inline)) static inline struct arc arc_of(real x)
{
    /* (asin(s) - s) / s^3, in s^2 */
    static const real curve[] = {
#if REAL_BITS == 32
        0x1.555554p-3f, 0x1.33343p-4f, 0x1.6d5bbap-5f, 0x1.fd8da2p-6f, 0x1.18f91ep-6f, 0x1.13fed4p-5f,
#else
        0x1.5555555555556p-3, 0x1.3333333332ecap-4, 0x1.6db6db6e31f13p-5, 0x1.f1c71c1db0623p-6,
        0x1.6e8bb1c8209a2p-6, 0x1.1c4d35cf95419p-6, 0x1.c9cf076747444p-7, 0x1.782651caa5ddfp-7,
        0x1.52420b04b6379p-7, 0x1.65a9c4dfb9fd4p-8, 0x1.1d1894083ee6p-6,  -0x1.e6aaa8a0c7f26p-7,
        0x1.d72b2bc82217dp-6,
#endif
    };
    real a = magnitude(x);
    bool is_from_top = a > (real)0.5;
    real z = is_from_top ? (1 - a) / 2 : a * a;
    real root = BUILTIN(sqrt)(z), top = high_half(root);
    real rest = multiply_add(-top, top, z) / (root + top + REAL_MIN);
    real bend = z * polynomial(z, curve, COUNT(curve));
    return (struct arc){is_from_top ? 2 * top : a,
                        is_from_top ? 2 * multiply_add(root, bend, rest) : a * bend, is_from_top};
}

real NV(asin)(real x)
{
    struct arc arc = arc_of(x);
    real sign = arc.is_from_top ? -1 : 1;
    return BUILTIN(copysign)(add_eighth_turns(1 - sign, sign * arc.high, sign * arc.low), x);
}

real NV(acos)(real x)
{
    struct arc arc = arc_of(x);
    real sign = arc.is_from_top == (x < 0) ? -1 : 1;
    return add_eighth_turns(arc.is_from_top ? 2 - 2 * sign : 2, sign * arc.high, sign * arc.low);
}
