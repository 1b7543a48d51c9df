/* What has to come before any of the headers that are made from CUDA's. */
#ifndef __HEDDLE_HIP
#define __HEDDLE_HIP

#include "../../heddle-hip/other_names.h"

#ifndef __HIP_PLATFORM_AMD__
#define __HIP_PLATFORM_AMD__ 1
#endif

#define HIP_VERSION_MAJOR 6
#define HIP_VERSION_MINOR 4
#define HIP_VERSION_PATCH 0
#define HIP_VERSION (HIP_VERSION_MAJOR * 10000000 + HIP_VERSION_MINOR * 100000 + HIP_VERSION_PATCH)

#ifdef __cplusplus
#define __HEDDLE_FIRST_1(x, y, z, w) x
#define __HEDDLE_FIRST_2(x, y, z, w) x, y
#define __HEDDLE_FIRST_3(x, y, z, w) x, y, z
#define __HEDDLE_FIRST_4(x, y, z, w) x, y, z, w
/* One value fills all elements. For a vector of one, that is the only constructor. */
#define __HEDDLE_FILLER_1(name, type)
#define __HEDDLE_FILLER_2(name, type) \
    explicit __HEDDLE_BOTH constexpr name(type __v) : x(__v), y(__v) {}
#define __HEDDLE_FILLER_3(name, type) \
    explicit __HEDDLE_BOTH constexpr name(type __v) : x(__v), y(__v), z(__v) {}
#define __HEDDLE_FILLER_4(name, type) \
    explicit __HEDDLE_BOTH constexpr name(type __v) : x(__v), y(__v), z(__v), w(__v) {}
/* clang-format off */
#define __HEDDLE_VECTOR_MEMBERS(name, type, count)                                                              \
    typedef type value_type;                                                                                    \
    enum { __length = count };                                                                                  \
    name() = default;                                                                                           \
    __HEDDLE_FILLER_##count(name, type)                                                                         \
    template <__HEDDLE_FIRST_##count(class _X, class _Y, class _Z, class _W), class = decltype((type)_X() + _X())> \
    __HEDDLE_BOTH constexpr name(__HEDDLE_FIRST_##count(_X __x, _Y __y, _Z __z, _W __w))                        \
        : __HEDDLE_FIRST_##count(x((type)__x), y((type)__y), z((type)__z), w((type)__w)) {}                     \
    __HEDDLE_BOTH type &operator[](size_t __i) { return ((type *)this)[__i]; }                                  \
    __HEDDLE_BOTH const type &operator[](size_t __i) const { return ((const type *)this)[__i]; }
/* clang-format on */
#include <stddef.h>
#endif

#endif
