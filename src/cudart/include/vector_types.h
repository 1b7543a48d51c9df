/* float4 and its kin, and dim3. */
#ifndef __VECTOR_TYPES_H__
#define __VECTOR_TYPES_H__

#include "host_defines.h"

enum cudaRoundMode { cudaRoundNearest, cudaRoundZero, cudaRoundPosInf, cudaRoundMinInf };

#define __HEDDLE_VECTOR_ELEMENTS(X)  \
    X(char, signed char)             \
    X(uchar, unsigned char)          \
    X(short, short)                  \
    X(ushort, unsigned short)        \
    X(int, int)                      \
    X(uint, unsigned)                \
    X(long, long)                    \
    X(ulong, unsigned long)          \
    X(longlong, long long)           \
    X(ulonglong, unsigned long long) \
    X(float, float)                  \
    X(double, double)

/* HIP's have constructors. */
#ifndef __HEDDLE_VECTOR_MEMBERS
#define __HEDDLE_VECTOR_MEMBERS(name, type, count)
#endif

#define __HEDDLE_VECTOR_TYPES(name, type)                                      \
    typedef struct name##1                                                     \
    {                                                                          \
        type x;                                                                \
        __HEDDLE_VECTOR_MEMBERS(name##1, type, 1)                              \
    }                                                                          \
    name##1;                                                                   \
    typedef struct __align__(2 * sizeof(type)) name##2                         \
    {                                                                          \
        type x, y;                                                             \
        __HEDDLE_VECTOR_MEMBERS(name##2, type, 2)                              \
    }                                                                          \
    name##2;                                                                   \
    typedef struct name##3                                                     \
    {                                                                          \
        type x, y, z;                                                          \
        __HEDDLE_VECTOR_MEMBERS(name##3, type, 3)                              \
    }                                                                          \
    name##3;                                                                   \
    typedef struct __align__(sizeof(type) < 4 ? 4 * sizeof(type) : 16) name##4 \
    {                                                                          \
        type x, y, z, w;                                                       \
        __HEDDLE_VECTOR_MEMBERS(name##4, type, 4)                              \
    }                                                                          \
    name##4;

__HEDDLE_VECTOR_ELEMENTS(__HEDDLE_VECTOR_TYPES)

typedef struct dim3 {
    unsigned x, y, z;
#ifdef __cplusplus
    __HEDDLE_BOTH constexpr dim3(unsigned __x = 1, unsigned __y = 1, unsigned __z = 1)
        : x(__x), y(__y), z(__z)
    {
    }
    __HEDDLE_BOTH constexpr dim3(uint3 __v) : x(__v.x), y(__v.y), z(__v.z) {}
    __HEDDLE_BOTH constexpr operator uint3() const
    {
        return uint3{x, y, z};
    }
#endif
} dim3;

#endif
