// Intrinsics that treat a word as two halves or four bytes, and those for dynamic programming.
#ifndef __HEDDLE_PACKED_INTEGERS_H
#define __HEDDLE_PACKED_INTEGERS_H

#include "math.h"

namespace __heddle
{

template <class _Part> __HEDDLE_BOTH int part(unsigned __word, int __index)
{
    return (_Part)(__word >> 8 * sizeof(_Part) * __index);
}

template <class _Part> __HEDDLE_BOTH int saturated(int __x)
{
    const int __values = 1 << 8 * sizeof(_Part), __least = (_Part)-1 < 0 ? -__values / 2 : 0;
    return min(max(__x, __least), __least + __values - 1);
}

template <class _Wide, class _Narrow> __HEDDLE_BOTH unsigned dot(unsigned __a, unsigned __b, unsigned __sum)
{
#pragma unroll
    for (int __i = 0; __i < (int)(4 / sizeof(_Wide)); __i++)
        __sum += part<_Wide>(__a, __i) * part<_Narrow>(__b, __i);
    return __sum;
}

} // namespace __heddle

// `value` is of the parts __x, __y and __z, whose type is _Part.
#define __HEDDLE_PARTWISE(name, type, parameters, b, c, is_sum, value)                               \
    __HEDDLE_BOTH unsigned name parameters                                                           \
    {                                                                                                \
        typedef type _Part;                                                                          \
        const int __bits = 8 * sizeof(_Part);                                                        \
        unsigned __result = 0;                                                                       \
        _Pragma("unroll") for (int __i = 0; __i < 32 / __bits; __i++)                                \
        {                                                                                            \
            __attribute__((__unused__)) const int __x = __heddle::part<_Part>(__a, __i),             \
                                                  __y = __heddle::part<_Part>(b, __i),               \
                                                  __z = __heddle::part<_Part>(c, __i);               \
            __result += ((unsigned)(value) & ((1U << __bits) - 1)) << ((is_sum) ? 0 : __bits * __i); \
        }                                                                                            \
        return __result;                                                                             \
    }
#define __HEDDLE_UNARY(name, value)                                       \
    __HEDDLE_PARTWISE(name##2, short, (unsigned __a), 0, 0, false, value) \
    __HEDDLE_PARTWISE(name##4, signed char, (unsigned __a), 0, 0, false, value)
#define __HEDDLE_BINARY(name, sign, is_sum, value)                                              \
    __HEDDLE_PARTWISE(name##2, sign short, (unsigned __a, unsigned __b), __b, 0, is_sum, value) \
    __HEDDLE_PARTWISE(name##4, sign char, (unsigned __a, unsigned __b), __b, 0, is_sum, value)
#define __HEDDLE_BOTH_SIGNS(name, is_sum, value)    \
    __HEDDLE_BINARY(name##s, signed, is_sum, value) \
    __HEDDLE_BINARY(name##u, unsigned, is_sum, value)
#define __HEDDLE_ORDER(name, relation)                            \
    __HEDDLE_BOTH_SIGNS(__vcmp##name, false, -(__x relation __y)) \
    __HEDDLE_BOTH_SIGNS(__vset##name, false, __x relation __y)

#define __HEDDLE_WHOLE(name, type, parameters, value)   \
    __HEDDLE_BOTH type name parameters                  \
    {                                                   \
        typedef type _Part __attribute__((__unused__)); \
        return value;                                   \
    }
#define __HEDDLE_OF_THREE(name, value)                                                                       \
    __HEDDLE_WHOLE(name##_s32, int, (int __x, int __y, int __z), value)                                      \
    __HEDDLE_WHOLE(name##_s32_relu, int, (int __x, int __y, int __z), max(value, 0))                         \
    __HEDDLE_WHOLE(name##_u32, unsigned, (unsigned __x, unsigned __y, unsigned __z), value)                  \
    __HEDDLE_PARTWISE(name##_s16x2, short, (unsigned __a, unsigned __b, unsigned __c), __b, __c, false,      \
                      value)                                                                                 \
    __HEDDLE_PARTWISE(name##_s16x2_relu, short, (unsigned __a, unsigned __b, unsigned __c), __b, __c, false, \
                      max(value, 0))                                                                         \
    __HEDDLE_PARTWISE(name##_u16x2, unsigned short, (unsigned __a, unsigned __b, unsigned __c), __b, __c,    \
                      false, value)
#define __HEDDLE_TELLING(extreme, letter, sign)                                                             \
    __HEDDLE_WHOLE(__vib##extreme##_##letter##32, sign int, (sign int __x, sign int __y, bool *__is_first), \
                   (*__is_first = extreme(__x, __y) == __x, extreme(__x, __y)))                             \
    __HEDDLE_PARTWISE(__vib##extreme##_##letter##16x2, sign short,                                          \
                      (unsigned __a, unsigned __b, bool *__high, bool *__low), __b, 0, false,               \
                      (*(__i ? __high : __low) = extreme(__x, __y) == __x, extreme(__x, __y)))
#define __HEDDLE_DYNAMIC(extreme)                                                                     \
    __HEDDLE_OF_THREE(__vi##extreme##3, extreme(extreme(__x, __y), __z))                              \
    __HEDDLE_OF_THREE(__viadd##extreme, extreme((_Part)((unsigned)__x + __y), __z))                   \
    __HEDDLE_WHOLE(__vi##extreme##_s32_relu, int, (int __x, int __y), max(extreme(__x, __y), 0))      \
    __HEDDLE_PARTWISE(__vi##extreme##_s16x2_relu, short, (unsigned __a, unsigned __b), __b, 0, false, \
                      max(extreme(__x, __y), 0))                                                      \
    __HEDDLE_TELLING(extreme, s, signed)                                                              \
    __HEDDLE_TELLING(extreme, u, unsigned)

#define __HEDDLE_DOT(name, sign, wide, first, second, shift)                                             \
    __HEDDLE_DEVICE sign int name(first __a, second __b, sign int __sum)                                 \
    {                                                                                                    \
        return __heddle::dot<sign wide, sign char>(__builtin_bit_cast(unsigned, __a),                    \
                                                   __builtin_bit_cast(unsigned, __b) >> (shift), __sum); \
    }
#define __HEDDLE_DOTS(name, wide, vector, shift)                  \
    __HEDDLE_DOT(name, signed, wide, int, int, shift)             \
    __HEDDLE_DOT(name, unsigned, wide, unsigned, unsigned, shift) \
    __HEDDLE_DOT(name, signed, wide, vector, char4, shift)        \
    __HEDDLE_DOT(name, unsigned, wide, u##vector, uchar4, shift)

// clang-format off
__HEDDLE_UNARY(__vabs, abs(__x))
__HEDDLE_UNARY(__vabsss, __heddle::saturated<_Part>(abs(__x)))
__HEDDLE_UNARY(__vneg, -__x)
__HEDDLE_UNARY(__vnegss, __heddle::saturated<_Part>(-__x))
__HEDDLE_BINARY(__vadd, unsigned, false, __x + __y)
__HEDDLE_BINARY(__vsub, unsigned, false, __x - __y)
__HEDDLE_BINARY(__vaddss, signed, false, __heddle::saturated<_Part>(__x + __y))
__HEDDLE_BINARY(__vaddus, unsigned, false, __heddle::saturated<_Part>(__x + __y))
__HEDDLE_BINARY(__vsubss, signed, false, __heddle::saturated<_Part>(__x - __y))
__HEDDLE_BINARY(__vsubus, unsigned, false, __heddle::saturated<_Part>(__x - __y))
__HEDDLE_BINARY(__vhaddu, unsigned, false, (__x + __y) >> 1)
__HEDDLE_BOTH_SIGNS(__vavg, false, (__x + __y + (__x + __y >= 0)) >> 1)
__HEDDLE_BOTH_SIGNS(__vabsdiff, false, abs(__x - __y))
__HEDDLE_BOTH_SIGNS(__vsad, true, abs(__x - __y))
__HEDDLE_BOTH_SIGNS(__vmax, false, max(__x, __y))
__HEDDLE_BOTH_SIGNS(__vmin, false, min(__x, __y))
__HEDDLE_BINARY(__vcmpeq, unsigned, false, -(__x == __y))
__HEDDLE_BINARY(__vcmpne, unsigned, false, -(__x != __y))
__HEDDLE_BINARY(__vseteq, unsigned, false, __x == __y)
__HEDDLE_BINARY(__vsetne, unsigned, false, __x != __y)
__HEDDLE_ORDER(ge, >=)
__HEDDLE_ORDER(gt, >)
__HEDDLE_ORDER(le, <=)
__HEDDLE_ORDER(lt, <)

__HEDDLE_DYNAMIC(max)
__HEDDLE_DYNAMIC(min)

__HEDDLE_DOTS(__dp4a, char, char4, 0)
__HEDDLE_DOTS(__dp2a_lo, short, short2, 0)
__HEDDLE_DOTS(__dp2a_hi, short, short2, 16)
// clang-format on

#endif
