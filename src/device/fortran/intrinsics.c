/* The intrinsic functions that flang does not expand. */
#include "device/fortran/descriptor.h"

/* A logical of any kind is true if its lowest byte is. */
#define FOR_EACH_SELECTED(type, value, array, mask)                                      \
    _Pragma("nounroll") for (int64_t i = 0, count = count_elements(array); i < count;    \
                             i++) for (type value = *(const type *)element_at(array, i), \
                                       once = !(mask) || *element_at(mask, i);           \
                                       once; once = 0)

#define REDUCTION(name, type, first, next)                                                \
    EXPANDED type _FortranA##name(const struct descriptor *array, const char *, int, int, \
                                  const struct descriptor *mask)                          \
    {                                                                                     \
        type result = first;                                                              \
        FOR_EACH_SELECTED(type, x, array, mask) result = next;                            \
        return result;                                                                    \
    }
#define REDUCTIONS(kind, type, least, greatest)                   \
    REDUCTION(Sum##kind, type, 0, result + x)                     \
    REDUCTION(Product##kind, type, 1, result *x)                  \
    REDUCTION(Maxval##kind, type, least, x > result ? x : result) \
    REDUCTION(Minval##kind, type, greatest, x < result ? x : result)

/* NOLINTBEGIN(bugprone-macro-parentheses,bugprone-float-loop-counter,cert-flp30-c): types, and one turn */
REDUCTIONS(Integer4, int32_t, INT32_MIN, INT32_MAX)
REDUCTIONS(Integer8, int64_t, INT64_MIN, INT64_MAX)
REDUCTIONS(Real4, float, -__FLT_MAX__, __FLT_MAX__)
REDUCTIONS(Real8, double, -__DBL_MAX__, __DBL_MAX__)

#define BIT_REDUCTIONS(kind, type)             \
    REDUCTION(IAll##kind, type, -1, result &x) \
    REDUCTION(IAny##kind, type, 0, result | x) \
    REDUCTION(IParity##kind, type, 0, result ^ x)

BIT_REDUCTIONS(4, int32_t)
BIT_REDUCTIONS(8, int64_t)

#define REAL_FUNCTIONS(kind, type, suffix, digits, tiny)                                                \
    type __nv_fmod##suffix(type, type), __nv_frexp##suffix(type, int *), __nv_ldexp##suffix(type, int), \
        __nv_nextafter##suffix(type, type);                                                             \
    EXPANDED type _FortranAModReal##kind(type x, type y, const char *, int)                             \
    {                                                                                                   \
        return __nv_fmod##suffix(x, y);                                                                 \
    }                                                                                                   \
    EXPANDED type _FortranAModuloReal##kind(type x, type y, const char *, int)                          \
    {                                                                                                   \
        type rest = __nv_fmod##suffix(x, y);                                                            \
        return rest != 0 && (rest < 0) != (y < 0) ? rest + y : rest;                                    \
    }                                                                                                   \
    /* The scale keeps the squares from overflowing. */                                                 \
    EXPANDED type _FortranANorm2_##kind(const struct descriptor *array, const char *, int, int)         \
    {                                                                                                   \
        const struct descriptor *all = NULL;                                                            \
        type scale = 0, sum = 0;                                                                        \
        FOR_EACH_SELECTED(type, x, array, all)                                                          \
        scale = __builtin_elementwise_max(scale, __builtin_elementwise_abs(x));                         \
        scale = scale == 0 || __builtin_isinf(scale) ? 1 : scale;                                       \
        FOR_EACH_SELECTED(type, x, array, all) sum += x / scale * (x / scale);                          \
        return scale * __builtin_elementwise_sqrt(sum);                                                 \
    }                                                                                                   \
    EXPANDED int32_t _FortranAExponent##kind##_4(type x)                                                \
    {                                                                                                   \
        int exponent;                                                                                   \
        __nv_frexp##suffix(x, &exponent);                                                               \
        return __builtin_isfinite(x) ? exponent : INT32_MAX;                                            \
    }                                                                                                   \
    EXPANDED type _FortranAFraction##kind(type x)                                                       \
    {                                                                                                   \
        return __builtin_isinf(x) ? x - x : __nv_frexp##suffix(x, &(int){0});                           \
    }                                                                                                   \
    EXPANDED type _FortranAScale##kind(type x, int64_t exponent)                                        \
    {                                                                                                   \
        return __nv_ldexp##suffix(                                                                      \
            x, (int)__builtin_elementwise_max(__builtin_elementwise_min(exponent, (int64_t)INT16_MAX),  \
                                              (int64_t)INT16_MIN));                                     \
    }                                                                                                   \
    EXPANDED type _FortranASetExponent##kind(type x, int64_t exponent)                                  \
    {                                                                                                   \
        return _FortranAScale##kind(_FortranAFraction##kind(x), exponent);                              \
    }                                                                                                   \
    EXPANDED type _FortranASpacing##kind(type x)                                                        \
    {                                                                                                   \
        type step =                                                                                     \
            x == 0 ? 0 : _FortranAScale##kind(1, (int64_t)_FortranAExponent##kind##_4(x) - (digits));   \
        return __builtin_isfinite(x) ? __builtin_elementwise_max(step, tiny) : x - x;                   \
    }                                                                                                   \
    EXPANDED type _FortranARRSpacing##kind(type x)                                                      \
    {                                                                                                   \
        return _FortranAScale##kind(__builtin_elementwise_abs(_FortranAFraction##kind(x)), digits);     \
    }                                                                                                   \
    EXPANDED type _FortranANearest##kind(type x, bool upwards)                                          \
    {                                                                                                   \
        return __nv_nextafter##suffix(x, upwards ? (type)__builtin_inf() : -(type)__builtin_inf());     \
    }

REAL_FUNCTIONS(4, float, f, __FLT_MANT_DIG__, __FLT_MIN__)
REAL_FUNCTIONS(8, double, , __DBL_MANT_DIG__, __DBL_MIN__)
/* NOLINTEND(bugprone-macro-parentheses,bugprone-float-loop-counter,cert-flp30-c) */

/* A GPU has no flags for floating-point exceptions. */
EXPANDED uint32_t _FortranAMapException(uint32_t)
{
    return 0;
}

EXPANDED void _FortranAferaiseexcept(uint32_t) {}

/* The shorter counts as filled with blanks. */
int _FortranACharacterCompareScalar1(const unsigned char *x, const unsigned char *y, size_t x_length,
                                     size_t y_length)
{
    for (size_t i = 0; i < x_length || i < y_length; i++) {
        int difference = (i < x_length ? x[i] : ' ') - (i < y_length ? y[i] : ' ');
        if (difference)
            return difference < 0 ? -1 : 1;
    }
    return 0;
}

/* Both must have the same elements in the same order, and some. */
bool _FortranAPointerIsAssociatedWith(const struct descriptor *pointer, const struct descriptor *target)
{
    if (!target)
        return pointer->base != NULL;
    bool is_same = target->base && pointer->base == target->base && pointer->rank == target->rank &&
                   pointer->element_bytes == target->element_bytes && count_elements(target) > 0;
    for (int i = 0; is_same && i < target->rank; i++) {
        const struct dimension *ours = &pointer->dimensions[i], *theirs = &target->dimensions[i];
        is_same = ours->extent == theirs->extent && (ours->extent == 1 || ours->stride == theirs->stride);
    }
    return is_same;
}
