// Floats of 8 bits or fewer, alone, in pairs and in fours. They are for storage, and have no arithmetic.
//
// A codec says what the bits mean. It has `narrow(float)`, `widen(unsigned)`, which ignores the bits above
// its own, and `stride`, the bits from one element of a pair to the next.
#ifndef __HEDDLE_STORAGE_FLOATS_H
#define __HEDDLE_STORAGE_FLOATS_H

#include "../cuda_bf16.h"

namespace __heddle
{

template <int _Bits> struct storage_of {
    typedef unsigned char type;
};
template <> struct storage_of<16> {
    typedef unsigned short type;
};
template <> struct storage_of<32> {
    typedef unsigned type;
};

// A format with neither infinities nor NaNs. A NaN gives the largest positive number.
template <int _Exponent, int _Fraction> struct finite_codec {
    typedef format<_Exponent, _Fraction> bits;
    enum { stride = 1 + _Exponent + _Fraction > 4 ? 8 : 4 };

    static __HEDDLE_BOTH unsigned narrow(float __x, cudaRoundMode __mode = cudaRoundNearest)
    {
        const bool __away = __mode == (bits::sign_of(__x) ? cudaRoundMinInf : cudaRoundPosInf);
        const unsigned __rounded = bits::round_magnitude(__x, __mode == cudaRoundNearest, __away),
                       __most = bits::sign - 1;
        return __x != __x ? __most : bits::sign_of(__x) | (__rounded < __most ? __rounded : __most);
    }

    static __HEDDLE_BOTH float widen(unsigned __bits)
    {
        return bits::widen_finite(__bits);
    }
};

#define __HEDDLE_STORED_FROM(type, from, ...) \
    explicit __HEDDLE_BOTH type(from __a) : __x(__VA_ARGS__) {}
#define __HEDDLE_STORED_TO(type, ...) explicit __HEDDLE_RETURNS(, operator type, () const, __VA_ARGS__)
#define __HEDDLE_STORED_AND_INTEGER(integer, wide)                                       \
    __HEDDLE_STORED_FROM(stored_float, integer, _Codec::narrow(to_odd_float((wide)__a))) \
    __HEDDLE_STORED_TO(integer, to_integer<integer>((float)*this, round_rz))

// clang-format off
template <class _Codec> struct stored_float {
    unsigned char __x;
    stored_float() = default;
    __HEDDLE_STORED_FROM(stored_float, float, _Codec::narrow(__a))
    __HEDDLE_STORED_FROM(stored_float, double, _Codec::narrow(to_odd_float(__a)))
    __HEDDLE_STORED_FROM(stored_float, __half, _Codec::narrow(__half2float(__a)))
    __HEDDLE_STORED_FROM(stored_float, __nv_bfloat16, _Codec::narrow(__bfloat162float(__a)))
    __HEDDLE_STORED_TO(float, _Codec::widen(__x))
    __HEDDLE_STORED_TO(double, (float)*this)
    __HEDDLE_STORED_TO(__half, __float2half((float)*this))
    __HEDDLE_STORED_TO(__nv_bfloat16, __float2bfloat16((float)*this))
    __HEDDLE_STORED_TO(bool, (float)*this != 0)
    __HEDDLE_STORED_TO(char, to_integer<char>((float)*this, round_rz))
    __HEDDLE_STORED_AND_INTEGER(signed char, double)
    __HEDDLE_STORED_AND_INTEGER(unsigned char, double)
    __HEDDLE_STORED_AND_INTEGER(short, double)
    __HEDDLE_STORED_AND_INTEGER(unsigned short, double)
    __HEDDLE_STORED_AND_INTEGER(int, double)
    __HEDDLE_STORED_AND_INTEGER(unsigned, double)
    __HEDDLE_STORED_AND_INTEGER(long, long long)
    __HEDDLE_STORED_AND_INTEGER(unsigned long, unsigned long long)
    __HEDDLE_STORED_AND_INTEGER(long long, long long)
    __HEDDLE_STORED_AND_INTEGER(unsigned long long, unsigned long long)
};

template <class _Codec> struct stored_pair {
    typename storage_of<2 * _Codec::stride>::type __x;
    stored_pair() = default;
    __HEDDLE_STORED_FROM(stored_pair, float2, _Codec::narrow(__a.x) | _Codec::narrow(__a.y) << _Codec::stride)
    __HEDDLE_STORED_FROM(stored_pair, double2, stored_pair(float2{to_odd_float(__a.x), to_odd_float(__a.y)}).__x)
    __HEDDLE_STORED_FROM(stored_pair, __half2, stored_pair(__half22float2(__a)).__x)
    __HEDDLE_STORED_FROM(stored_pair, __nv_bfloat162, stored_pair(__bfloat1622float2(__a)).__x)
    __HEDDLE_STORED_TO(float2, float2{_Codec::widen(__x), _Codec::widen(__x >> _Codec::stride)})
    __HEDDLE_STORED_TO(__half2, __float22half2_rn((float2)*this))
    __HEDDLE_STORED_TO(__nv_bfloat162, __float22bfloat162_rn((float2)*this))
};

template <class _Codec> struct stored_four {
    typename storage_of<4 * _Codec::stride>::type __x;
    stored_four() = default;
    explicit __HEDDLE_BOTH stored_four(__half2 __low, __half2 __high) : __x(join(__low, __high)) {}
    explicit __HEDDLE_BOTH stored_four(__nv_bfloat162 __low, __nv_bfloat162 __high) : __x(join(__low, __high)) {}
    __HEDDLE_STORED_FROM(stored_four, float4, join(float2{__a.x, __a.y}, float2{__a.z, __a.w}))
    __HEDDLE_STORED_FROM(stored_four, double4, join(double2{__a.x, __a.y}, double2{__a.z, __a.w}))
    __HEDDLE_STORED_TO(float4, float4{_Codec::widen(__x), _Codec::widen(__x >> _Codec::stride),
                                      _Codec::widen(__x >> 2 * _Codec::stride), _Codec::widen(__x >> 3 * _Codec::stride)})

private:
    template <class _Pair> static __HEDDLE_RETURNS(unsigned, join, (_Pair __low, _Pair __high),
        stored_pair<_Codec>(__low).__x | (unsigned)stored_pair<_Codec>(__high).__x << 2 * _Codec::stride)
};

} // namespace __heddle

// Libraries declare these as structs, so a typedef would not do.
#define __HEDDLE_STORED_TYPE(name, base, ...)   \
    struct name : __heddle::base<__VA_ARGS__> { \
        using base::base;                       \
        name() = default;                       \
    };
#define __HEDDLE_STORED_TYPES(prefix, suffix, ...)                        \
    __HEDDLE_STORED_TYPE(prefix##_##suffix, stored_float, __VA_ARGS__)    \
    __HEDDLE_STORED_TYPE(prefix##x2_##suffix, stored_pair, __VA_ARGS__)   \
    __HEDDLE_STORED_TYPE(prefix##x4_##suffix, stored_four, __VA_ARGS__)

// The conversions to a family of formats, from the one from a float. `choices` are its last two parameters, __b and __c.
#define __HEDDLE_NARROWINGS(family, stride, ...)                                                            \
    __HEDDLE_NARROWING(family, double, double, __heddle::to_odd_float, __VA_ARGS__)                         \
    __HEDDLE_NARROWING(family, halfraw, __half_raw, __half2float, __VA_ARGS__)                              \
    __HEDDLE_NARROWING(family, bfloat16raw, __nv_bfloat16_raw, __bfloat162float, __VA_ARGS__)               \
    __HEDDLE_PAIR_NARROWING(family, stride, float, float, float2, float2, __VA_ARGS__)                      \
    __HEDDLE_PAIR_NARROWING(family, stride, double, double, double2, double2, __VA_ARGS__)                  \
    __HEDDLE_PAIR_NARROWING(family, stride, halfraw, __half_raw, halfraw2, __half2_raw, __VA_ARGS__)        \
    __HEDDLE_PAIR_NARROWING(family, stride, bfloat16raw, __nv_bfloat16_raw, bfloat16raw2, __nv_bfloat162_raw, __VA_ARGS__)
#define __HEDDLE_NARROWING(family, name, type, widen, ...)                                   \
    __HEDDLE_RETURNS(unsigned char, __nv_cvt_##name##_to_##family, (type __a, __VA_ARGS__),  \
                     __nv_cvt_float_to_##family(widen(__a), __b, __c))
#define __HEDDLE_PAIR_NARROWING(family, stride, name, one, pair_name, pair, ...)                                        \
    __HEDDLE_RETURNS(__heddle::storage_of<2 * stride>::type, __nv_cvt_##pair_name##_to_##family##x2, (pair __a, __VA_ARGS__), \
                     __nv_cvt_##name##_to_##family(one{__a.x}, __b, __c) | __nv_cvt_##name##_to_##family(one{__a.y}, __b, __c) << stride)
// The conversions back. `widen` takes the bits and __kind.
#define __HEDDLE_WIDENINGS(family, stride, kind, widen)                                                                       \
    __HEDDLE_RETURNS(__half_raw, __nv_cvt_##family##_to_halfraw, (unsigned char __a, kind __kind), \
                     __float2half(widen(__a, __kind)))                                                                  \
    __HEDDLE_RETURNS(__half2_raw, __nv_cvt_##family##x2_to_halfraw2,                                                    \
                     (__heddle::storage_of<2 * stride>::type __a, kind __kind),                        \
                     __floats2half2_rn(widen(__a, __kind), widen(__a >> stride, __kind)))
// clang-format on

#endif
