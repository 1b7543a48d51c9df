/* NVIDIA's special registers, and its tests for address spaces. */
#include "device/cpu/primitives.h"

#define REGISTER(name) __heddle_nvvm_read_ptx_sreg_##name

#define DEFINE_DIMENSION(name, dimension)      \
    uint32_t REGISTER(tid_##name)(void)        \
    {                                          \
        return __heddle_thread_id(dimension);  \
    }                                          \
    uint32_t REGISTER(ntid_##name)(void)       \
    {                                          \
        return __heddle_block_size(dimension); \
    }                                          \
    uint32_t REGISTER(ctaid_##name)(void)      \
    {                                          \
        return BLOCK_WORD(id[dimension]);      \
    }                                          \
    uint32_t REGISTER(nctaid_##name)(void)     \
    {                                          \
        return BLOCK_WORD(grid[dimension]);    \
    }

DEFINE_DIMENSION(x, 0)
DEFINE_DIMENSION(y, 1)
DEFINE_DIMENSION(z, 2)

extern __attribute__((address_space(3))) char __heddle_dynamic_shared[];

uint32_t REGISTER(warpsize)(void)
{
    return HEDDLE_WARP_SIZE;
}

uint32_t REGISTER(laneid)(void)
{
    return lane_in_half();
}

uint32_t REGISTER(warpid)(void)
{
    return __heddle_thread_index() / HEDDLE_WARP_SIZE;
}

uint32_t REGISTER(lanemask_eq)(void)
{
    return 1U << lane_in_half();
}

uint32_t REGISTER(lanemask_lt)(void)
{
    return (1U << lane_in_half()) - 1;
}

uint32_t REGISTER(lanemask_le)(void)
{
    return (2U << lane_in_half()) - 1;
}

uint32_t REGISTER(lanemask_gt)(void)
{
    return ~REGISTER(lanemask_le)();
}

uint32_t REGISTER(lanemask_ge)(void)
{
    return ~REGISTER(lanemask_lt)();
}

uint32_t REGISTER(dynamic_smem_size)(void)
{
    return BLOCK_WORD(dynamic_shared_bytes);
}

uint64_t REGISTER(globaltimer)(void)
{
    return __heddle_nanoseconds();
}

uint64_t REGISTER(clock64)(void)
{
    return __heddle_nanoseconds();
}

uint32_t REGISTER(clock)(void)
{
    return (uint32_t)__heddle_nanoseconds();
}

static bool lies_between(const void *address, const char *start, const char *end)
{
    return (uintptr_t)address - (uintptr_t)start < (uintptr_t)end - (uintptr_t)start;
}

bool __heddle_nvvm_isspacep_shared(const void *address)
{
    return lies_between(address, __heddle_shared(),
                        (char *)__heddle_dynamic_shared + BLOCK_WORD(dynamic_shared_bytes));
}

bool __heddle_nvvm_isspacep_local(const void *address)
{
    const char *own_top = __heddle_thread_stack_top();
    return lies_between(address, __heddle_frame(), __heddle_frame() + __heddle_frame_bytes()) ||
           lies_between(address, __heddle_stack_bottom(), __heddle_stack_top()) ||
           (own_top && lies_between(address, own_top - HEDDLE_THREAD_STACK_BYTES, own_top));
}

bool __heddle_nvvm_isspacep_global(const void *address)
{
    return !__heddle_nvvm_isspacep_shared(address) && !__heddle_nvvm_isspacep_local(address);
}
