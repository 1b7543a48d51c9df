// Conversions between float and the formats of 8 and 16 bits. They have no branches that a vector would mind.
#ifndef __HEDDLE_NARROWING_H
#define __HEDDLE_NARROWING_H

#include <math.h>

#include "../vector_functions.h"

#ifdef __CUDA_ARCH__
// Whether the CPU has instructions for it. Without them, LLVM would call a function for each lane.
extern "C" __device__ bool __heddle_converts_halves() __attribute__((__const__));
#endif

namespace __heddle
{

enum rounding { round_rn, round_rz, round_rd, round_ru };

template <class _To, class _From> __HEDDLE_BOTH _To bits_as(_From __from)
{
    _To __to;
    __builtin_memcpy(&__to, &__from, sizeof __to);
    return __to;
}

// Cuts off, and sets the last bit if anything was lost. A second rounding is then as good as a single one.
__HEDDLE_BOTH float to_odd_float(double __x)
{
    const float __near = (float)__x;
    const unsigned __cut = bits_as<unsigned>(__near) - (fabs((double)__near) > fabs(__x));
    return bits_as<float>(__cut | ((double)__near != __x));
}

__HEDDLE_BOTH float to_odd_float(unsigned long long __x)
{
    const unsigned long long __lost = __x >> 53 ? __x & 0x7ff : 0;
    return to_odd_float((double)((__x - __lost) | (__lost ? 0x800 : 0)));
}

__HEDDLE_BOTH float to_odd_float(long long __x)
{
    return __x < 0 ? -to_odd_float(0 - (unsigned long long)__x) : to_odd_float((unsigned long long)__x);
}

// a * b + c, rounded in that way. The product has to be exact in _Real.
template <class _Real, class _Bits> __HEDDLE_BOTH _Real odd_multiply_add(_Real __a, _Real __b, _Real __c)
{
    const _Real __product = __a * __b, __sum = __product + __c, __taken = __sum - __product;
    const _Real __lost = (__product - (__sum - __taken)) + (__c - __taken);
    const _Bits __is_inexact = (__lost < 0) | (__lost > 0), __is_beyond = (__lost < 0) != (__sum < 0);
    return bits_as<_Real>((bits_as<_Bits>(__sum) - (__is_inexact & __is_beyond)) | __is_inexact);
}

template <int _Exponent, int _Fraction> struct format {
    enum : unsigned {
        sign = 1U << (_Exponent + _Fraction),
        infinity = sign - (1U << _Fraction),
        nan = sign - 1,
    };
    enum { bias = (1 << (_Exponent - 1)) - 1, fewer_bits = 23 - _Fraction };

    // The bits of |x|, as if the exponent had no upper end.
    static __HEDDLE_BOTH unsigned round_magnitude(float __x, bool __to_nearest, bool __away)
    {
        const unsigned __bits = bits_as<unsigned>(__x) & 0x7fffffff;
        const int __own = __bits >> 23 ? (int)(__bits >> 23) : 1, __exponent = __own - 127 + bias;
        const unsigned __digits = __bits - ((unsigned)(__own - 1) << 23);
        const int __wanted = fewer_bits + (__exponent < 1 ? 1 - __exponent : 0),
                  __shift = __wanted < 25 ? __wanted : 25;
        const unsigned __lost = (1U << __shift) - 1;
        const unsigned __push = __to_nearest ? (__lost >> 1) + (__digits >> __shift & 1)
                                : __away     ? __lost
                                             : 0;
        return ((unsigned)(__exponent < 1 ? 0 : __exponent - 1) << _Fraction) +
               ((__digits + __push) >> __shift);
    }

    static __HEDDLE_BOTH unsigned sign_of(float __x)
    {
        return bits_as<unsigned>(__x) >> 31 ? +sign : 0;
    }

    static __HEDDLE_BOTH unsigned narrow(float __x, rounding __mode)
    {
        const bool __away = __mode == (sign_of(__x) ? round_rd : round_ru);
        const unsigned __rounded = round_magnitude(__x, __mode == round_rn, __away);
        const unsigned __most = infinity - !(__mode == round_rn || __away || fabsf(__x) == INFINITY);
        return __x != __x ? +nan : sign_of(__x) | (__rounded < __most ? __rounded : __most);
    }

    static __HEDDLE_BOTH float widen_finite(unsigned __bits)
    {
        const unsigned __magnitude = __bits & (sign - 1);
        const float __least = bits_as<float>((unsigned)(128 - bias - _Fraction) << 23);
        const float __normal = bits_as<float>((__magnitude << fewer_bits) + ((unsigned)(127 - bias) << 23));
        const float __value = __magnitude >> _Fraction ? __normal : (float)(int)__magnitude * __least;
        return __bits & sign ? -__value : __value;
    }

    static __HEDDLE_BOTH float widen(unsigned __bits)
    {
        const unsigned __top = (__bits & infinity) == infinity ? 0x7f800000 : 0;
        return bits_as<float>(bits_as<unsigned>(widen_finite(__bits)) | __top);
    }
};

struct half_format : format<5, 10> {
    static __HEDDLE_BOTH unsigned narrow(float __x, rounding __mode)
    {
#ifdef __CUDA_ARCH__
        if (__mode == round_rn && __heddle_converts_halves())
            return __x != __x ? +nan : __builtin_bit_cast(unsigned short, (_Float16)__x);
#endif
        return format::narrow(__x, __mode);
    }

    static __HEDDLE_BOTH float widen(unsigned __bits)
    {
#ifdef __CUDA_ARCH__
        if (__heddle_converts_halves())
            return __builtin_bit_cast(_Float16, (unsigned short)__bits);
#endif
        return format::widen(__bits);
    }

    static __HEDDLE_BOTH float multiply_add(float __a, float __b, float __c)
    {
        return odd_multiply_add<float, unsigned>(__a, __b, __c);
    }
};

struct bfloat16_format : format<8, 7> {
    static __HEDDLE_BOTH unsigned narrow(float __x, rounding __mode)
    {
        const unsigned __bits = bits_as<unsigned>(__x);
        if (__mode == round_rn)
            return __x != __x ? +nan : (__bits + 0x7fff + (__bits >> 16 & 1)) >> 16;
        return format::narrow(__x, __mode);
    }

    static __HEDDLE_BOTH float widen(unsigned __bits)
    {
        return bits_as<float>(__bits << 16);
    }

    static __HEDDLE_BOTH float multiply_add(float __a, float __b, float __c)
    {
        return to_odd_float(odd_multiply_add<double, unsigned long long>(__a, __b, __c));
    }
};

// It saturates. As in PTX, a NaN gives 0, or only the top bit in a type of 64 bits.
template <class _Integer> __HEDDLE_BOTH _Integer to_integer(float __x, rounding __mode)
{
    const float __whole = __mode == round_rn   ? rintf(__x)
                          : __mode == round_rd ? floorf(__x)
                          : __mode == round_ru ? ceilf(__x)
                                               : truncf(__x);
    const bool __is_signed = (_Integer)-1 < (_Integer)1;
    const unsigned long long __top = 1ULL << (8 * sizeof(_Integer) - 1);
    const _Integer __least = __is_signed ? (_Integer)__top : 0, __most = (_Integer)~__least;
    if (__x != __x)
        return sizeof(_Integer) == 8 ? (_Integer)__top : 0;
    return __whole <= (float)__least ? __least : __whole >= (float)__most ? __most : (_Integer)__whole;
}

} // namespace __heddle

#endif
