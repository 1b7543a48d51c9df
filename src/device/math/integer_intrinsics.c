/* CUDA's integer intrinsics. As on a GPU, results wrap and every argument is allowed. */
#include <stdint.h>

#define EXTREMES(prefix, type)              \
    type __nv_##prefix##min(type x, type y) \
    {                                       \
        return x < y ? x : y;               \
    }                                       \
    type __nv_##prefix##max(type x, type y) \
    {                                       \
        return x > y ? x : y;               \
    }

EXTREMES(, int)
EXTREMES(u, unsigned)
EXTREMES(ll, long long)
EXTREMES(ull, unsigned long long)

int __nv_abs(int x)
{
    return __builtin_elementwise_abs(x);
}

long long __nv_llabs(long long x)
{
    return __builtin_elementwise_abs(x);
}

#define BIT_FUNCTIONS(suffix, type, bits)           \
    type __nv_brev##suffix(type x)                  \
    {                                               \
        return __builtin_elementwise_bitreverse(x); \
    }                                               \
    int __nv_clz##suffix(type x)                    \
    {                                               \
        return __builtin_clzg(x, bits);             \
    }                                               \
    int __nv_ffs##suffix(type x)                    \
    {                                               \
        return __builtin_ctzg(x, -1) + 1;           \
    }                                               \
    int __nv_popc##suffix(type x)                   \
    {                                               \
        return __builtin_popcountg(x);              \
    }

BIT_FUNCTIONS(, uint32_t, 32)
BIT_FUNCTIONS(ll, uint64_t, 64)

/* Each of the four low hexadecimal digits of the selector picks one of the eight bytes of y:x. */
uint32_t __nv_byte_perm(uint32_t x, uint32_t y, uint32_t selector)
{
    uint64_t bytes = (uint64_t)y << 32 | x;
    uint32_t result = 0;
    for (int i = 0; i < 4; i++)
        result |= (uint32_t)(uint8_t)(bytes >> 8 * (selector >> 4 * i & 7)) << 8 * i;
    return result;
}

/* `wide` has twice the bits of `type`, and `widest` four times. */
#define WIDENING_FUNCTIONS(prefix, type, wide, widest)                                          \
    type __nv_##prefix##hadd(type x, type y)                                                    \
    {                                                                                           \
        return (type)(((wide)x + y) >> 1);                                                      \
    }                                                                                           \
    type __nv_##prefix##rhadd(type x, type y)                                                   \
    {                                                                                           \
        return (type)(((wide)x + y + 1) >> 1);                                                  \
    }                                                                                           \
    type __nv_##prefix##mulhi(type x, type y)                                                   \
    {                                                                                           \
        return (type)((wide)x * y >> 32);                                                       \
    }                                                                                           \
    wide __nv_##prefix##mul64hi(wide x, wide y)                                                 \
    {                                                                                           \
        return (wide)((widest)x * y >> 64);                                                     \
    }                                                                                           \
    type __nv_##prefix##mul24(type x, type y)                                                   \
    {                                                                                           \
        return (type)((wide)((type)((uint32_t)x << 8) >> 8) * ((type)((uint32_t)y << 8) >> 8)); \
    }                                                                                           \
    type __nv_##prefix##sad(type x, type y, uint32_t sum)                                       \
    {                                                                                           \
        return (type)((x > y ? (wide)x - y : (wide)y - x) + sum);                               \
    }

WIDENING_FUNCTIONS(, int32_t, int64_t, __int128)
WIDENING_FUNCTIONS(u, uint32_t, uint64_t, unsigned __int128)

/* The place of the set bit that is the `offset`th from `base` on, or downwards if that is negative. All ones
 * if there is none. */
uint32_t __nv_fns(uint32_t mask, uint32_t base, int32_t offset)
{
    enum { LAST = 31 };
    base &= LAST;
    if (offset == 0)
        return mask >> base & 1 ? base : UINT32_MAX;
    uint32_t ahead = offset > 0 ? mask >> base : __builtin_elementwise_bitreverse(mask) >> (LAST - base);
    uint32_t wanted = offset > 0 ? (uint32_t)offset : -(uint32_t)offset, distance = 0;
    if (wanted > (uint32_t)__builtin_popcountg(ahead))
        return UINT32_MAX;
    for (uint32_t step = (LAST + 1) / 2; step > 0; step /= 2)
        if ((uint32_t)__builtin_popcountg(ahead & ((1U << (distance + step)) - 1)) < wanted)
            distance += step;
    return offset > 0 ? base + distance : base - distance;
}
