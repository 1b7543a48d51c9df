/* platform.h on a CPU. */
#include "device/cpu/primitives.h"

enum { MALLOC_ALIGNMENT = 16, NANOSECONDS_PER_CLOCK = 1000 };

void *aligned_alloc(size_t alignment, size_t bytes)
{
    return __heddle_allocate(bytes, alignment);
}

void *malloc(size_t bytes)
{
    return __heddle_allocate(bytes, MALLOC_ALIGNMENT);
}

void free(void *memory)
{
    __heddle_release(memory);
}

int vprintf(const char *format, void *arguments)
{
    return __heddle_print(false, format, arguments);
}

int __heddle_print_error(const char *format, void *arguments)
{
    return __heddle_print(true, format, arguments);
}

long clock(void)
{
    return (long)(__heddle_nanoseconds() / NANOSECONDS_PER_CLOCK);
}

uint32_t __heddle_launch_flags(void)
{
    return BLOCK_WORD(flags);
}

EXPANDED uint64_t __heddle_range_field(uint64_t offset)
{
    return __heddle_block_long(offsetof(struct heddle_block, range) + offset);
}

int __heddle_device_number(void)
{
    return (int)BLOCK_WORD(device_number);
}

int __heddle_device_count(void)
{
    return (int)BLOCK_WORD(device_count);
}

int __heddle_teams_limit(void)
{
    return (int)BLOCK_WORD(teams_limit);
}

void __heddle_lock_between_warps(uint32_t *lock)
{
    while (__atomic_exchange_n(lock, 1, __ATOMIC_ACQUIRE))
        while (__atomic_load_n(lock, __ATOMIC_RELAXED))
            __heddle_yield();
}
