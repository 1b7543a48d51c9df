// The operators of float4 and its kin, which work element by element. They are templates, so a program's own
// win.
#ifndef __HEDDLE_HIP_VECTOR_OPERATORS_H
#define __HEDDLE_HIP_VECTOR_OPERATORS_H

#include <type_traits>

#include "../../heddle-hip/vector_types.h"

namespace __heddle
{

template <class _Element, unsigned _Length> struct vector_of {
};

#define __HEDDLE_VECTOR_OF(name, element, length)   \
    template <> struct vector_of<element, length> { \
        typedef name##length type;                  \
    };
#define __HEDDLE_VECTORS_OF(name, element) \
    __HEDDLE_VECTOR_OF(name, element, 1)   \
    __HEDDLE_VECTOR_OF(name, element, 2)   \
    __HEDDLE_VECTOR_OF(name, element, 3) __HEDDLE_VECTOR_OF(name, element, 4)

// clang-format off
__HEDDLE_VECTOR_ELEMENTS(__HEDDLE_VECTORS_OF)
__HEDDLE_VECTORS_OF(char, char)

// Neither exists for other types. A class that derives from a vector counts as another.
template <class _Vector> using if_vector = typename std::enable_if<
    std::is_same<_Vector, typename vector_of<typename _Vector::value_type, _Vector::__length>::type>::value, _Vector>::type;
template <class _Number> using if_number = typename std::enable_if<std::is_arithmetic<_Number>::value, int>::type;
// clang-format on

} // namespace __heddle

template <class _Element, unsigned _Length>
using HIP_vector_type = typename __heddle::vector_of<_Element, _Length>::type;

#define __HEDDLE_ELEMENTWISE(...)                                        \
    {                                                                    \
        _Vector __result;                                                \
        for (int __i = 0; __i < _Vector::__length; __i++)                \
            __result[__i] = (typename _Vector::value_type)(__VA_ARGS__); \
        return __result;                                                 \
    }
#define __HEDDLE_AS_ELEMENT(number) (typename _Vector::value_type)(number)

// clang-format off
#define __HEDDLE_VECTOR_OPERATOR(sign)                                                                              \
    template <class _Vector> __HEDDLE_BOTH __heddle::if_vector<_Vector>                                             \
    operator sign(const _Vector &__a, const _Vector &__b) __HEDDLE_ELEMENTWISE(__a[__i] sign __b[__i])              \
    template <class _Vector, class _Number, __heddle::if_number<_Number> = 0> __HEDDLE_BOTH __heddle::if_vector<_Vector> \
    operator sign(const _Vector &__a, _Number __b) __HEDDLE_ELEMENTWISE(__a[__i] sign __HEDDLE_AS_ELEMENT(__b))     \
    template <class _Vector, class _Number, __heddle::if_number<_Number> = 0> __HEDDLE_BOTH __heddle::if_vector<_Vector> \
    operator sign(_Number __a, const _Vector &__b) __HEDDLE_ELEMENTWISE(__HEDDLE_AS_ELEMENT(__a) sign __b[__i])     \
    template <class _Vector> __HEDDLE_BOTH __heddle::if_vector<_Vector> &                                           \
    operator sign##=(_Vector &__a, const _Vector &__b) { return __a = operator sign<_Vector>(__a, __b); }           \
    template <class _Vector, class _Number, __heddle::if_number<_Number> = 0> __HEDDLE_BOTH __heddle::if_vector<_Vector> & \
    operator sign##=(_Vector &__a, _Number __b) { return __a = operator sign<_Vector, _Number>(__a, __b); }
#define __HEDDLE_VECTOR_STEP(sign)                                                                                  \
    template <class _Vector> __HEDDLE_BOTH __heddle::if_vector<_Vector> &operator sign##sign(_Vector &__a) { return __a sign##= 1; } \
    template <class _Vector> __HEDDLE_BOTH __heddle::if_vector<_Vector> operator sign##sign(_Vector &__a, int)      \
    {                                                                                                               \
        const _Vector __before = __a;                                                                               \
        __a sign##= 1;                                                                                              \
        return __before;                                                                                            \
    }

__HEDDLE_VECTOR_OPERATOR(+)
__HEDDLE_VECTOR_OPERATOR(-)
__HEDDLE_VECTOR_OPERATOR(*)
__HEDDLE_VECTOR_OPERATOR(/)
__HEDDLE_VECTOR_OPERATOR(%)
__HEDDLE_VECTOR_OPERATOR(&)
__HEDDLE_VECTOR_OPERATOR(|)
__HEDDLE_VECTOR_OPERATOR(^)
__HEDDLE_VECTOR_OPERATOR(<<)
__HEDDLE_VECTOR_OPERATOR(>>)
__HEDDLE_VECTOR_STEP(+)
__HEDDLE_VECTOR_STEP(-)
template <class _Vector> __HEDDLE_BOTH __heddle::if_vector<_Vector> operator-(const _Vector &__a) __HEDDLE_ELEMENTWISE(-__a[__i])
template <class _Vector> __HEDDLE_BOTH __heddle::if_vector<_Vector> operator~(const _Vector &__a) __HEDDLE_ELEMENTWISE(~__a[__i])

template <class _Vector, class = __heddle::if_vector<_Vector>> __HEDDLE_BOTH bool operator==(const _Vector &__a, const _Vector &__b)
{
    bool __are_equal = true;
    for (int __i = 0; __i < _Vector::__length; __i++)
        __are_equal &= __a[__i] == __b[__i];
    return __are_equal;
}

template <class _Vector, class = __heddle::if_vector<_Vector>> __HEDDLE_BOTH bool operator!=(const _Vector &__a, const _Vector &__b)
{
    return !(__a == __b);
}
// clang-format on

#endif
