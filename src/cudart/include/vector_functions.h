/* make_float4 and its kin. */
#ifndef __VECTOR_FUNCTIONS_H__
#define __VECTOR_FUNCTIONS_H__

#include "vector_types.h"

#define __HEDDLE_MAKER(vector, parameters, ...)   \
    __HEDDLE_BOTH vector make_##vector parameters \
    {                                             \
        vector __made = {__VA_ARGS__};            \
        return __made;                            \
    }
#define __HEDDLE_MAKERS(name, type)                                        \
    __HEDDLE_MAKER(name##1, (type __x), __x)                               \
    __HEDDLE_MAKER(name##2, (type __x, type __y), __x, __y)                \
    __HEDDLE_MAKER(name##3, (type __x, type __y, type __z), __x, __y, __z) \
    __HEDDLE_MAKER(name##4, (type __x, type __y, type __z, type __w), __x, __y, __z, __w)

__HEDDLE_VECTOR_ELEMENTS(__HEDDLE_MAKERS)

#endif
