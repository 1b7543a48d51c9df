/* The mem functions of <string.h>. clang makes intrinsics of most calls; the first three serve the others. */
#include <stddef.h>

void *memcpy(void *restrict destination, const void *restrict source, size_t bytes)
{
    return __builtin_memcpy(destination, source, bytes);
}

void *memmove(void *destination, const void *source, size_t bytes)
{
    return __builtin_memmove(destination, source, bytes);
}

void *memset(void *destination, int value, size_t bytes)
{
    return __builtin_memset(destination, value, bytes);
}

int memcmp(const void *left, const void *right, size_t bytes)
{
    const unsigned char *a = left, *b = right;
    for (size_t i = 0; i < bytes; i++)
        if (a[i] != b[i])
            return a[i] - b[i];
    return 0;
}

/* LLVM calls it in place of a memcmp that is only compared with zero. */
int bcmp(const void *left, const void *right, size_t bytes)
{
    return memcmp(left, right, bytes);
}

void *memchr(const void *memory, int value, size_t bytes)
{
    const unsigned char *start = memory;
    for (size_t i = 0; i < bytes; i++)
        if (start[i] == (unsigned char)value)
            return (void *)(start + i);
    return NULL;
}
