/* What CUDA's headers need of the CPU. */
#include "device/cpu/primitives.h"

char *__heddle_shared_start(void)
{
    return __heddle_shared();
}

bool __heddle_is_cooperative(void)
{
    return BLOCK_WORD(flags) & HEDDLE_LAUNCH_COOPERATIVE;
}

/* Every thread arrives for itself, as any may have exited. The first of a block stands for it. */
static BLOCK_SHARED uint32_t grid_arrivals;

EXPANDED void __heddle_sync_grid(void)
{
    if (!__heddle_is_cooperative())
        __heddle_fail("it synchronizes its grid. Launch it with cudaLaunchCooperativeKernel", NULL);
    uint32_t *arrivals = (uint32_t *)&grid_arrivals;
    __atomic_store_n(arrivals, 0, __ATOMIC_RELAXED);
    __heddle_barrier(0, 0);
    if (__atomic_fetch_add(arrivals, 1, __ATOMIC_RELAXED) == 0) {
        uint64_t *count = BLOCK_POINTER(launch_scratch);
        uint64_t blocks = (uint64_t)BLOCK_WORD(grid[0]) * BLOCK_WORD(grid[1]) * BLOCK_WORD(grid[2]);
        uint64_t goal = (__atomic_fetch_add(count, 1, __ATOMIC_ACQ_REL) / blocks + 1) * blocks;
        while (__atomic_load_n(count, __ATOMIC_ACQUIRE) < goal)
            __heddle_yield();
    }
    __heddle_barrier(0, 0);
}

int __heddle_count_conversions(const char *format)
{
    if (!format)
        return -1;
    int count = 0;
    for (; *format; format++)
        if (*format == '%' && format[1])
            count += *++format != '%';
    return count;
}
