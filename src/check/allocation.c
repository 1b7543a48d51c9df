#include "check/allocation.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

#include "base/error.h"

enum { SMALLEST_MAPPED_SHADOW = 16 << 20 };

_Noreturn void out_of_memory(void)
{
    heddle_die("the checker has run out of memory. Check the program on a smaller input.");
}

void *zeroed(size_t count, size_t item_bytes)
{
    void *memory = calloc(MAX(count, 1), item_bytes);
    if (!memory)
        out_of_memory();
    return memory;
}

void *resized(void *memory, size_t count, size_t item_bytes)
{
    memory = reallocarray(memory, MAX(count, 1), item_bytes);
    if (!memory)
        out_of_memory();
    return memory;
}

char *copy_of(const char *text)
{
    char *copy = strdup(text);
    if (!copy)
        out_of_memory();
    return copy;
}

void *reserve_addresses(size_t bytes)
{
    void *memory =
        mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
        return NULL;
    madvise(memory, bytes, MADV_NOHUGEPAGE);
    madvise(memory, bytes, MADV_DONTDUMP);
    return memory;
}

/* malloc refuses what the machine could not back in full. A header has the size of a mapping, or 0. */
void *shadow_allocate(size_t bytes)
{
    bytes += sizeof(size_t);
    bool is_mapped = bytes >= SMALLEST_MAPPED_SHADOW;
    size_t *header = is_mapped ? reserve_addresses(bytes) : NULL;
    if (!header)
        return (size_t *)zeroed(bytes, 1) + 1;
    madvise(header, bytes, MADV_HUGEPAGE);
    *header = bytes;
    return header + 1;
}

void shadow_free(void *shadow)
{
    size_t *header = shadow ? (size_t *)shadow - 1 : NULL;
    if (header && *header)
        munmap(header, *header);
    else
        free(header);
}
