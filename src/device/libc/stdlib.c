/* The parts of <stdlib.h> that need nothing of the host. */
#include "device/libc/libc.h"

#define INTEGER_FUNCTIONS(prefix, type)                 \
    struct prefix##division {                           \
        type quotient, remainder;                       \
    };                                                  \
    struct prefix##division prefix##div(type x, type y) \
    {                                                   \
        return (struct prefix##division){x / y, x % y}; \
    }                                                   \
    type prefix##abs(type x)                            \
    {                                                   \
        return __builtin_elementwise_abs(x);            \
    }

INTEGER_FUNCTIONS(, int)
INTEGER_FUNCTIONS(l, long)
INTEGER_FUNCTIONS(ll, long long)

void *calloc(size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        return NULL;
    void *memory = malloc(bytes);
    return memory ? __builtin_memset(memory, 0, bytes) : NULL;
}
