// All that half and bfloat16 have in common. Each of their headers includes this once, having defined:
//
//   __HEDDLE_NAME(before, after)    pastes those around the type's word in the names of functions
//   __HEDDLE_ONE, __HEDDLE_PAIR     the types, and the same with _RAW for their plain twins
//   __HEDDLE_OTHER                  the other one's type
//   __HEDDLE_FORMAT                 its class of narrowing.h
//   __HEDDLE_HAS_CONVERSIONS, __HEDDLE_HAS_OPERATORS, __HEDDLE_HAS_PAIR_OPERATORS, unless the program
//   declines

#define __HEDDLE_RETURNS(result, name, parameters, ...) \
    __HEDDLE_BOTH result name parameters                \
    {                                                   \
        return __VA_ARGS__;                             \
    }
#define __HEDDLE_FROM_NUMBER(type, ...)                                                 \
    __HEDDLE_BOTH __HEDDLE_ONE(type __n)                                                \
        : __x((unsigned short)__HEDDLE_FORMAT::narrow(__VA_ARGS__, __heddle::round_rn)) \
    {                                                                                   \
    }                                                                                   \
    __HEDDLE_RETURNS(__HEDDLE_ONE &, operator=, (type __n), *this = __HEDDLE_ONE(__n))
#define __HEDDLE_TO_INTEGER(type)               \
    __HEDDLE_RETURNS(, operator type, () const, \
                     __heddle::to_integer<type>(__HEDDLE_FORMAT::widen(__x), __heddle::round_rz))
#define __HEDDLE_WITH_INTEGER(type, wide)                         \
    __HEDDLE_FROM_NUMBER(type, __heddle::to_odd_float((wide)__n)) \
    __HEDDLE_TO_INTEGER(type)

// clang-format off
struct __align__(2) __HEDDLE_ONE {
  protected:
    unsigned short __x;

  public:
    __HEDDLE_ONE() = default;
    __HEDDLE_BOTH constexpr __HEDDLE_ONE(const __HEDDLE_ONE_RAW &__raw) : __x(__raw.x) {}
    __HEDDLE_RETURNS(__HEDDLE_ONE &, operator=, (const __HEDDLE_ONE_RAW &__raw), __x = __raw.x, *this)
    __HEDDLE_BOTH void operator=(const __HEDDLE_ONE_RAW &__raw) volatile { __x = __raw.x; }
    __HEDDLE_BOTH void operator=(const volatile __HEDDLE_ONE_RAW &__raw) volatile { __x = __raw.x; }
    __HEDDLE_RETURNS(, operator __HEDDLE_ONE_RAW, () const, __HEDDLE_ONE_RAW{__x})
    __HEDDLE_RETURNS(, operator __HEDDLE_ONE_RAW, () const volatile, __HEDDLE_ONE_RAW{__x})
#ifdef __HEDDLE_HAS_CONVERSIONS
    explicit __HEDDLE_BOTH __HEDDLE_ONE(__HEDDLE_OTHER __other);
    __HEDDLE_FROM_NUMBER(float, __n)
    __HEDDLE_FROM_NUMBER(double, __heddle::to_odd_float(__n))
    __HEDDLE_WITH_INTEGER(short, double)
    __HEDDLE_WITH_INTEGER(unsigned short, double)
    __HEDDLE_WITH_INTEGER(int, double)
    __HEDDLE_WITH_INTEGER(unsigned, double)
    __HEDDLE_WITH_INTEGER(long, long long)
    __HEDDLE_WITH_INTEGER(unsigned long, unsigned long long)
    __HEDDLE_WITH_INTEGER(long long, long long)
    __HEDDLE_WITH_INTEGER(unsigned long long, unsigned long long)
    __HEDDLE_TO_INTEGER(char)
    __HEDDLE_TO_INTEGER(signed char)
    __HEDDLE_TO_INTEGER(unsigned char)
    __HEDDLE_RETURNS(, operator float, () const, __HEDDLE_FORMAT::widen(__x))
    __HEDDLE_RETURNS(constexpr, operator bool, () const, (__x & 0x7fff) != 0)
#endif
};

struct __align__(4) __HEDDLE_PAIR {
    __HEDDLE_ONE x, y;

    __HEDDLE_PAIR() = default;
    __HEDDLE_BOTH constexpr __HEDDLE_PAIR(const __HEDDLE_ONE &__low, const __HEDDLE_ONE &__high) : x(__low), y(__high) {}
    __HEDDLE_BOTH __HEDDLE_PAIR(const __HEDDLE_PAIR_RAW &__raw) : x(__HEDDLE_ONE_RAW{__raw.x}), y(__HEDDLE_ONE_RAW{__raw.y}) {}
    __HEDDLE_RETURNS(, operator __HEDDLE_PAIR_RAW, () const, __heddle::bits_as<__HEDDLE_PAIR_RAW>(*this))
};

// Conversions

#define __HEDDLE_BITS(h) (__heddle::bits_as<unsigned short>(h))
#define __HEDDLE_OF_BITS(bits) __HEDDLE_ONE(__HEDDLE_ONE_RAW{(unsigned short)(bits)})
#define __HEDDLE_WIDE(h) __HEDDLE_FORMAT::widen(__HEDDLE_BITS(h))
#define __HEDDLE_ROUND(x, mode) __HEDDLE_OF_BITS(__HEDDLE_FORMAT::narrow(x, __heddle::round_##mode))
#define __HEDDLE_NARROW(...) __HEDDLE_ROUND((__VA_ARGS__), rn)
#define __HEDDLE_INTEGER_IN_MODE(word, type, wide, mode)                                                     \
    __HEDDLE_RETURNS(type, __HEDDLE_NAME(__, 2##word##_##mode), (__HEDDLE_ONE __a),                          \
                     __heddle::to_integer<type>(__HEDDLE_WIDE(__a), __heddle::round_##mode))                 \
    __HEDDLE_RETURNS(__HEDDLE_ONE, __HEDDLE_NAME(__##word##2, _##mode), (type __n),                          \
                     __HEDDLE_ROUND(__heddle::to_odd_float((wide)__n), mode))
#define __HEDDLE_IN_MODE(mode)                                                                               \
    __HEDDLE_RETURNS(__HEDDLE_ONE, __HEDDLE_NAME(__float2, _##mode), (float __f), __HEDDLE_ROUND(__f, mode)) \
    __HEDDLE_INTEGER_IN_MODE(short, short, double, mode)                                                     \
    __HEDDLE_INTEGER_IN_MODE(ushort, unsigned short, double, mode)                                           \
    __HEDDLE_INTEGER_IN_MODE(int, int, double, mode)                                                         \
    __HEDDLE_INTEGER_IN_MODE(uint, unsigned, double, mode)                                                   \
    __HEDDLE_INTEGER_IN_MODE(ll, long long, long long, mode)                                                 \
    __HEDDLE_INTEGER_IN_MODE(ull, unsigned long long, unsigned long long, mode)
#define __HEDDLE_TO_PAIR(name, parameters, low, high) \
    __HEDDLE_RETURNS(__HEDDLE_PAIR, name, parameters, __HEDDLE_PAIR(low, high))

__HEDDLE_IN_MODE(rn)
__HEDDLE_IN_MODE(rz)
__HEDDLE_IN_MODE(rd)
__HEDDLE_IN_MODE(ru)
__HEDDLE_RETURNS(float, __HEDDLE_NAME(__, 2float), (__HEDDLE_ONE __a), __HEDDLE_WIDE(__a))
__HEDDLE_RETURNS(__HEDDLE_ONE, __HEDDLE_NAME(__float2, ), (float __f), __HEDDLE_NARROW(__f))
__HEDDLE_RETURNS(__HEDDLE_ONE, __HEDDLE_NAME(__double2, ), (double __d), __HEDDLE_NARROW(__heddle::to_odd_float(__d)))
__HEDDLE_RETURNS(signed char, __HEDDLE_NAME(__, 2char_rz), (__HEDDLE_ONE __a),
                 __heddle::to_integer<signed char>(__HEDDLE_WIDE(__a), __heddle::round_rz))
__HEDDLE_RETURNS(unsigned char, __HEDDLE_NAME(__, 2uchar_rz), (__HEDDLE_ONE __a),
                 __heddle::to_integer<unsigned char>(__HEDDLE_WIDE(__a), __heddle::round_rz))
__HEDDLE_RETURNS(short, __HEDDLE_NAME(__, _as_short), (__HEDDLE_ONE __a), (short)__HEDDLE_BITS(__a))
__HEDDLE_RETURNS(unsigned short, __HEDDLE_NAME(__, _as_ushort), (__HEDDLE_ONE __a), __HEDDLE_BITS(__a))
__HEDDLE_RETURNS(__HEDDLE_ONE, __HEDDLE_NAME(__short_as_, ), (short __n), __HEDDLE_OF_BITS(__n))
__HEDDLE_RETURNS(__HEDDLE_ONE, __HEDDLE_NAME(__ushort_as_, ), (unsigned short __n), __HEDDLE_OF_BITS(__n))

__HEDDLE_RETURNS(float, __low2float, (__HEDDLE_PAIR __a), __HEDDLE_WIDE(__a.x))
__HEDDLE_RETURNS(float, __high2float, (__HEDDLE_PAIR __a), __HEDDLE_WIDE(__a.y))
__HEDDLE_RETURNS(__HEDDLE_ONE, __HEDDLE_NAME(__low2, ), (__HEDDLE_PAIR __a), __a.x)
__HEDDLE_RETURNS(__HEDDLE_ONE, __HEDDLE_NAME(__high2, ), (__HEDDLE_PAIR __a), __a.y)
__HEDDLE_RETURNS(float2, __HEDDLE_NAME(__, 22float2), (__HEDDLE_PAIR __a), float2{__low2float(__a), __high2float(__a)})
__HEDDLE_TO_PAIR(__HEDDLE_NAME(make_, 2), (__HEDDLE_ONE __a, __HEDDLE_ONE __b), __a, __b)
__HEDDLE_TO_PAIR(__HEDDLE_NAME(__halves2, 2), (__HEDDLE_ONE __a, __HEDDLE_ONE __b), __a, __b)
__HEDDLE_TO_PAIR(__HEDDLE_NAME(__float2, 2_rn), (float __f), __HEDDLE_NARROW(__f), __HEDDLE_NARROW(__f))
__HEDDLE_TO_PAIR(__HEDDLE_NAME(__floats2, 2_rn), (float __f, float __g), __HEDDLE_NARROW(__f), __HEDDLE_NARROW(__g))
__HEDDLE_TO_PAIR(__HEDDLE_NAME(__float22, 2_rn), (float2 __f), __HEDDLE_NARROW(__f.x), __HEDDLE_NARROW(__f.y))
__HEDDLE_TO_PAIR(__HEDDLE_NAME(__low2, 2), (__HEDDLE_PAIR __a), __a.x, __a.x)
__HEDDLE_TO_PAIR(__HEDDLE_NAME(__high2, 2), (__HEDDLE_PAIR __a), __a.y, __a.y)
__HEDDLE_TO_PAIR(__HEDDLE_NAME(__lows2, 2), (__HEDDLE_PAIR __a, __HEDDLE_PAIR __b), __a.x, __b.x)
__HEDDLE_TO_PAIR(__HEDDLE_NAME(__highs2, 2), (__HEDDLE_PAIR __a, __HEDDLE_PAIR __b), __a.y, __b.y)
__HEDDLE_TO_PAIR(__lowhigh2highlow, (__HEDDLE_PAIR __a), __a.y, __a.x)

// Arithmetic. A float has so many more digits that rounding a sum, product, quotient or root twice does no harm.

#define __HEDDLE_OF_ONE(name, pair_name, ...)                                                   \
    __HEDDLE_BOTH __HEDDLE_ONE name(__HEDDLE_ONE __a)                                           \
    {                                                                                           \
        const float __x = __HEDDLE_WIDE(__a);                                                   \
        return __HEDDLE_NARROW(__VA_ARGS__);                                                    \
    }                                                                                           \
    __HEDDLE_TO_PAIR(pair_name, (__HEDDLE_PAIR __a), name(__a.x), name(__a.y))
#define __HEDDLE_OF_TWO(name, pair_name, ...)                                                   \
    __HEDDLE_BOTH __HEDDLE_ONE name(__HEDDLE_ONE __a, __HEDDLE_ONE __b)                         \
    {                                                                                           \
        const float __x = __HEDDLE_WIDE(__a), __y = __HEDDLE_WIDE(__b);                         \
        return __HEDDLE_NARROW(__VA_ARGS__);                                                    \
    }                                                                                           \
    __HEDDLE_TO_PAIR(pair_name, (__HEDDLE_PAIR __a, __HEDDLE_PAIR __b), name(__a.x, __b.x), name(__a.y, __b.y))
#define __HEDDLE_FUSED(suffix, ...)                                                                           \
    __HEDDLE_BOTH __HEDDLE_ONE __hfma##suffix(__HEDDLE_ONE __a, __HEDDLE_ONE __b, __HEDDLE_ONE __c)           \
    {                                                                                                         \
        const float __x = __HEDDLE_FORMAT::multiply_add(__HEDDLE_WIDE(__a), __HEDDLE_WIDE(__b), __HEDDLE_WIDE(__c)); \
        return __HEDDLE_NARROW(__VA_ARGS__);                                                                  \
    }                                                                                                         \
    __HEDDLE_TO_PAIR(__hfma2##suffix, (__HEDDLE_PAIR __a, __HEDDLE_PAIR __b, __HEDDLE_PAIR __c),              \
                     __hfma##suffix(__a.x, __b.x, __c.x), __hfma##suffix(__a.y, __b.y, __c.y))
#define __HEDDLE_UNIT(x) ((x) > 0 ? fminf(x, 1) : 0)
#define __HEDDLE_BASIC(name, sign)                                   \
    __HEDDLE_OF_TWO(__h##name, __h##name##2, __x sign __y)           \
    __HEDDLE_OF_TWO(__h##name##_rn, __h##name##2_rn, __x sign __y)   \
    __HEDDLE_OF_TWO(__h##name##_sat, __h##name##2_sat, __HEDDLE_UNIT(__x sign __y))
// Of two zeros, the negative one is the less.
#define __HEDDLE_EXTREME(name, bits)                                                                          \
    __HEDDLE_OF_TWO(__h##name, __h##name##2,                                                                  \
                    __x == __y ? __HEDDLE_FORMAT::widen(__HEDDLE_BITS(__a) bits __HEDDLE_BITS(__b)) : f##name##f(__x, __y)) \
    __HEDDLE_OF_TWO(__h##name##_nan, __h##name##2_nan, __x != __x || __y != __y ? NAN : __HEDDLE_WIDE(__h##name(__a, __b)))
#define __HEDDLE_FUNCTION(name, ...) __HEDDLE_OF_ONE(h##name, h2##name, __VA_ARGS__)

__HEDDLE_BASIC(add, +)
__HEDDLE_BASIC(sub, -)
__HEDDLE_BASIC(mul, *)
__HEDDLE_OF_TWO(__hdiv, __h2div, __x / __y)
__HEDDLE_OF_ONE(__hneg, __hneg2, -__x)
__HEDDLE_OF_ONE(__habs, __habs2, fabsf(__x))
__HEDDLE_FUSED(, __x)
__HEDDLE_FUSED(_sat, __HEDDLE_UNIT(__x))
__HEDDLE_FUSED(_relu, __x <= 0 ? 0 : __x)
__HEDDLE_EXTREME(min, |)
__HEDDLE_EXTREME(max, &)
__HEDDLE_TO_PAIR(__hcmadd, (__HEDDLE_PAIR __a, __HEDDLE_PAIR __b, __HEDDLE_PAIR __c),
                 __hfma(__hneg(__a.y), __b.y, __hfma(__a.x, __b.x, __c.x)), __hfma(__a.y, __b.x, __hfma(__a.x, __b.y, __c.y)))
__HEDDLE_FUNCTION(ceil, ceilf(__x))
__HEDDLE_FUNCTION(floor, floorf(__x))
__HEDDLE_FUNCTION(rint, rintf(__x))
__HEDDLE_FUNCTION(trunc, truncf(__x))
__HEDDLE_FUNCTION(rcp, 1 / __x)
__HEDDLE_FUNCTION(sqrt, sqrtf(__x))
__HEDDLE_FUNCTION(rsqrt, 1 / sqrtf(__x))
__HEDDLE_FUNCTION(exp, expf(__x))
__HEDDLE_FUNCTION(exp2, exp2f(__x))
__HEDDLE_FUNCTION(exp10, exp10f(__x))
__HEDDLE_FUNCTION(log, logf(__x))
__HEDDLE_FUNCTION(log2, log2f(__x))
__HEDDLE_FUNCTION(log10, log10f(__x))
__HEDDLE_FUNCTION(sin, sinf(__x))
__HEDDLE_FUNCTION(cos, cosf(__x))
__HEDDLE_FUNCTION(tanh, tanhf(__x))
__HEDDLE_FUNCTION(tanh_approx, tanhf(__x))

// Comparisons. Those whose names end in u also hold if either side is a NaN.

#define __HEDDLE_TRUTH(holds) __HEDDLE_NARROW((holds) ? 1.0F : 0.0F)
#define __HEDDLE_RELATION(name, ...)                                                                          \
    __HEDDLE_BOTH bool __h##name(__HEDDLE_ONE __a, __HEDDLE_ONE __b)                                          \
    {                                                                                                         \
        const float __x = __HEDDLE_WIDE(__a), __y = __HEDDLE_WIDE(__b);                                       \
        return __VA_ARGS__;                                                                                   \
    }                                                                                                         \
    __HEDDLE_TO_PAIR(__h##name##2, (__HEDDLE_PAIR __a, __HEDDLE_PAIR __b),                                    \
                     __HEDDLE_TRUTH(__h##name(__a.x, __b.x)), __HEDDLE_TRUTH(__h##name(__a.y, __b.y)))        \
    __HEDDLE_RETURNS(unsigned, __h##name##2_mask, (__HEDDLE_PAIR __a, __HEDDLE_PAIR __b),                     \
                     (__h##name(__a.x, __b.x) ? 0xffff : 0) | (__h##name(__a.y, __b.y) ? 0xffff0000 : 0))     \
    __HEDDLE_RETURNS(bool, __hb##name##2, (__HEDDLE_PAIR __a, __HEDDLE_PAIR __b),                             \
                     __h##name(__a.x, __b.x) && __h##name(__a.y, __b.y))
#define __HEDDLE_RELATIONS(name, ...)    \
    __HEDDLE_RELATION(name, __VA_ARGS__) \
    __HEDDLE_RELATION(name##u, __x != __x || __y != __y || (__VA_ARGS__))

__HEDDLE_RELATIONS(eq, __x == __y)
__HEDDLE_RELATIONS(ne, __x < __y || __x > __y)
__HEDDLE_RELATIONS(lt, __x < __y)
__HEDDLE_RELATIONS(le, __x <= __y)
__HEDDLE_RELATIONS(gt, __x > __y)
__HEDDLE_RELATIONS(ge, __x >= __y)
__HEDDLE_RETURNS(bool, __hisnan, (__HEDDLE_ONE __a), __hneu(__a, __a))
__HEDDLE_RETURNS(int, __hisinf, (__HEDDLE_ONE __a), (__HEDDLE_WIDE(__a) == INFINITY) - (__HEDDLE_WIDE(__a) == -INFINITY))
__HEDDLE_TO_PAIR(__hisnan2, (__HEDDLE_PAIR __a), __HEDDLE_TRUTH(__hisnan(__a.x)), __HEDDLE_TRUTH(__hisnan(__a.y)))

// Operators

#define __HEDDLE_OPERATOR(type, sign, function)                                                   \
    __HEDDLE_RETURNS(type, operator sign, (const type &__a, const type &__b), function(__a, __b)) \
    __HEDDLE_RETURNS(type &, operator sign##=, (type &__a, const type &__b), __a = function(__a, __b))
#define __HEDDLE_STEP(type, sign, one)                                     \
    __HEDDLE_RETURNS(type &, operator sign##sign, (type &__a), __a sign##= one) \
    __HEDDLE_BOTH type operator sign##sign(type &__a, int)                 \
    {                                                                      \
        const type __before = __a;                                         \
        __a sign##= one;                                                   \
        return __before;                                                   \
    }
#define __HEDDLE_COMPARISON(type, sign, function) \
    __HEDDLE_RETURNS(bool, operator sign, (const type &__a, const type &__b), function(__a, __b))
#define __HEDDLE_OPERATORS(type, b, two, one)                                \
    __HEDDLE_OPERATOR(type, +, __hadd##two)                                  \
    __HEDDLE_OPERATOR(type, -, __hsub##two)                                  \
    __HEDDLE_OPERATOR(type, *, __hmul##two)                                  \
    __HEDDLE_OPERATOR(type, /, __h##two##div)                                \
    __HEDDLE_STEP(type, +, one)                                              \
    __HEDDLE_STEP(type, -, one)                                              \
    __HEDDLE_RETURNS(type, operator+, (const type &__a), __a)                \
    __HEDDLE_RETURNS(type, operator-, (const type &__a), __hneg##two(__a))   \
    __HEDDLE_COMPARISON(type, ==, __h##b##eq##two)                           \
    __HEDDLE_COMPARISON(type, !=, __h##b##neu##two)                          \
    __HEDDLE_COMPARISON(type, <, __h##b##lt##two)                            \
    __HEDDLE_COMPARISON(type, <=, __h##b##le##two)                           \
    __HEDDLE_COMPARISON(type, >, __h##b##gt##two)                            \
    __HEDDLE_COMPARISON(type, >=, __h##b##ge##two)

#ifdef __HEDDLE_HAS_OPERATORS
__HEDDLE_OPERATORS(__HEDDLE_ONE, , , __HEDDLE_NARROW(1.0F))
#endif
#ifdef __HEDDLE_HAS_PAIR_OPERATORS
__HEDDLE_OPERATORS(__HEDDLE_PAIR, b, 2, __HEDDLE_NAME(__float2, 2_rn)(1))
#endif

#ifdef __CUDA__
#define __HEDDLE_ATOMIC_SUM(type, bits, add)                                                              \
    __HEDDLE_REPLACEABLE type atomicAdd(type *__address, type __value)                                    \
    {                                                                                                     \
        bits __old = __atomic_load_n((bits *)__address, __ATOMIC_RELAXED);                                \
        while (!__atomic_compare_exchange_n((bits *)__address, &__old,                                    \
                                            __builtin_bit_cast(bits, add(__builtin_bit_cast(type, __old), __value)), \
                                            false, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {}                \
        return __builtin_bit_cast(type, __old);                                                           \
    }

__HEDDLE_ATOMIC_SUM(__HEDDLE_ONE, unsigned short, __hadd)
__HEDDLE_ATOMIC_SUM(__HEDDLE_PAIR, unsigned, __hadd2)
__HEDDLE_SHUFFLES(__HEDDLE_ONE)
__HEDDLE_SHUFFLES(__HEDDLE_PAIR)
#endif
// clang-format on

#undef __HEDDLE_NAME
#undef __HEDDLE_ONE
#undef __HEDDLE_ONE_RAW
#undef __HEDDLE_PAIR
#undef __HEDDLE_PAIR_RAW
#undef __HEDDLE_OTHER
#undef __HEDDLE_FORMAT
#undef __HEDDLE_HAS_CONVERSIONS
#undef __HEDDLE_HAS_OPERATORS
#undef __HEDDLE_HAS_PAIR_OPERATORS
