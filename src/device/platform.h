/* What each kind of device provides to the rest of the device library. It is in cpu/ and nvidia/. */
#ifndef HEDDLE_DEVICE_PLATFORM_H
#define HEDDLE_DEVICE_PLATFORM_H

#include "device/warp.h"

void *malloc(size_t bytes);
void *aligned_alloc(size_t alignment, size_t bytes);
void free(void *memory);
/* The arguments, already promoted, lie one after another, each at its natural alignment. */
int vprintf(const char *format, void *arguments);
/* The same, to standard error where the device can. */
int __heddle_print_error(const char *format, void *arguments);

uint32_t __heddle_launch_flags(void);
/* What lies at this offset in the launch's struct heddle_range. */
CONSTANT uint64_t __heddle_range_field(uint64_t offset);
int __heddle_device_number(void);
int __heddle_device_count(void);
int __heddle_teams_limit(void);

/* Takes a lock that the lanes of one warp ask for one at a time, so that it waits only for other warps. */
void __heddle_lock_between_warps(uint32_t *lock);

/* For each turn of a loop that waits, so that the thread that it waits for gets to run. */
static inline void step_aside(void)
{
    enum { NANOSECONDS = 32 };
    __nvvm_nanosleep(NANOSECONDS);
}

static inline void unlock(uint32_t *lock)
{
    __atomic_store_n(lock, 0, __ATOMIC_RELEASE);
}

#endif
