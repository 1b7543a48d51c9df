/* The functions that compare, select and move halves. */
#include "../overloads.clh"

/* In a vector, true is -1, as a comparison gives it. */
#define COMPARISON(type, truth, name, result) \
    BUILT_IN truth name(type x, type y)       \
    {                                         \
        return result;                        \
    }
#define CLASS(type, truth, bits, name, result)                \
    BUILT_IN truth name(type value)                           \
    {                                                         \
        bits x = as_##bits(value), size = x & (bits)SHRT_MAX; \
        (void)size;                                           \
        return result;                                        \
    }
#define RELATIONS(type, truth, bits)                                                                    \
    COMPARISON(type, truth, isequal, x == y)                                                            \
    COMPARISON(type, truth, isnotequal, x != y)                                                         \
    COMPARISON(type, truth, isgreater, x > y)                                                           \
    COMPARISON(type, truth, isgreaterequal, x >= y)                                                     \
    COMPARISON(type, truth, isless, x < y)                                                              \
    COMPARISON(type, truth, islessequal, x <= y)                                                        \
    COMPARISON(type, truth, islessgreater, x<y || x> y)                                                 \
    COMPARISON(type, truth, isordered, x == x && y == y)                                                \
    COMPARISON(type, truth, isunordered, x != x || y != y)                                              \
    CLASS(type, truth, bits, isfinite, size < (bits)INFINITE_BITS)                                      \
    CLASS(type, truth, bits, isinf, size == (bits)INFINITE_BITS)                                        \
    CLASS(type, truth, bits, isnan, size > (bits)INFINITE_BITS)                                         \
    CLASS(type, truth, bits, isnormal, size >= (bits)LEAST_NORMAL_BITS && size < (bits)INFINITE_BITS)   \
    CLASS(type, truth, bits, signbit, x != size)                                                        \
    BUILT_IN type select(type x, type y, bits takes_y)                                                  \
    {                                                                                                   \
        return takes_y ? y : x;                                                                         \
    }                                                                                                   \
    BUILT_IN type select(type x, type y, u##bits takes_y)                                               \
    {                                                                                                   \
        return takes_y ? y : x;                                                                         \
    }                                                                                                   \
    BUILT_IN type bitselect(type x, type y, type mask)                                                  \
    {                                                                                                   \
        return as_##type((bits)((as_##bits(x) & ~as_##bits(mask)) | (as_##bits(y) & as_##bits(mask)))); \
    }
#define VECTOR_RELATIONS(width, unused) RELATIONS(half##width, short##width, short##width)

enum { LEAST_NORMAL_BITS = 0x400, INFINITE_BITS = 0x7c00 };

RELATIONS(half, int, short)
FOR_WIDTHS(VECTOR_RELATIONS, )

#define LOAD(width, space)                                                    \
    BUILT_IN half##width vload##width(size_t index, const space half *halves) \
        ELEMENTWISE(half, width, halves[index * width + i])
#define LOAD_AND_STORE(width, space)                                                        \
    LOAD(width, space)                                                                      \
    BUILT_IN void vstore##width(half##width x, size_t index, space half *halves)            \
    {                                                                                       \
        _Pragma("unroll") for (int i = 0; i < width; i++) halves[index * width + i] = x[i]; \
    }

FOR_WIDTHS(LOAD, constant)
FOR_WIDTHS(LOAD_AND_STORE, global)
FOR_WIDTHS(LOAD_AND_STORE, local)
FOR_WIDTHS(LOAD_AND_STORE, generic)

#define SHUFFLE(to, from)                                                                               \
    BUILT_IN half##to shuffle(half##from x, ushort##to picks) ELEMENTWISE(half, to, x[picks[i] % from]) \
        BUILT_IN half##to shuffle2(half##from x, half##from y, ushort##to picks)                        \
            ELEMENTWISE(half, to, (picks[i] & from ? y : x)[picks[i] % from])
#define SHUFFLES(from) SHUFFLE(2, from) SHUFFLE(4, from) SHUFFLE(8, from) SHUFFLE(16, from)

SHUFFLES(2)
SHUFFLES(4)
SHUFFLES(8)
SHUFFLES(16)

/* A definition hides clang's own declarations of the same name. */
#define COPIES(width, to, from)                                                                              \
    BUILT_IN event_t async_work_group_strided_copy(to ushort##width *, const from ushort##width *, size_t,   \
                                                   size_t, event_t);                                         \
    BUILT_IN event_t async_work_group_strided_copy(to half##width *target, const from half##width *source,   \
                                                   size_t count, size_t stride, event_t event)               \
    {                                                                                                        \
        return async_work_group_strided_copy((to ushort##width *)target, (const from ushort##width *)source, \
                                             count, stride, event);                                          \
    }                                                                                                        \
    BUILT_IN event_t async_work_group_copy(to half##width *target, const from half##width *source,           \
                                           size_t count, event_t event)                                      \
    {                                                                                                        \
        return async_work_group_strided_copy(target, source, count, 1, event);                               \
    }
#define TRANSFERS(width, unused) \
    COPIES(width, local, global) \
    COPIES(width, global, local) \
    BUILT_IN void prefetch(const global half##width *halves, size_t count) {}

TRANSFERS(, )
FOR_WIDTHS(TRANSFERS, )
