/* The work-item functions, barriers, fences, address spaces and printf. */
#include "overloads.clh"

#define BY_DIMENSION(name)                     \
    size_t __ockl_get_##name(uint dimension);  \
    BUILT_IN size_t get_##name(uint dimension) \
    {                                          \
        return __ockl_get_##name(dimension);   \
    }
#define OVERALL(type, name)         \
    type __ockl_get_##name(void);   \
    BUILT_IN type get_##name(void)  \
    {                               \
        return __ockl_get_##name(); \
    }

BY_DIMENSION(global_offset)
BY_DIMENSION(global_id)
BY_DIMENSION(local_id)
BY_DIMENSION(group_id)
BY_DIMENSION(global_size)
BY_DIMENSION(local_size)
BY_DIMENSION(enqueued_local_size)
BY_DIMENSION(num_groups)
OVERALL(uint, work_dim)
OVERALL(size_t, global_linear_id)
OVERALL(size_t, local_linear_id)

BUILT_IN void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order, memory_scope scope)
{
    if (order == memory_order_relaxed)
        return;
    if (flags & CLK_GLOBAL_MEM_FENCE && scope != memory_scope_work_group && scope != memory_scope_sub_group)
        __nvvm_membar_gl();
    else
        __nvvm_membar_cta();
}

/* The specification orders only within a group, but programs count on more, as GPUs give it. */
#define FENCE(name)                                                               \
    BUILT_IN void name(cl_mem_fence_flags flags)                                  \
    {                                                                             \
        atomic_work_item_fence(flags, memory_order_acq_rel, memory_scope_device); \
    }

FENCE(mem_fence)
FENCE(read_mem_fence)
FENCE(write_mem_fence)

BUILT_IN void barrier(cl_mem_fence_flags flags)
{
    __syncthreads();
}

BUILT_IN void work_group_barrier(cl_mem_fence_flags flags)
{
    __syncthreads();
}

BUILT_IN void work_group_barrier(cl_mem_fence_flags flags, memory_scope scope)
{
    if (scope != memory_scope_work_group)
        atomic_work_item_fence(flags, memory_order_acq_rel, scope);
    __syncthreads();
}

global void *__to_global(void *pointer)
{
    return __nvvm_isspacep_global(pointer) ? (global void *)pointer : NULL;
}

local void *__to_local(void *pointer)
{
    return __nvvm_isspacep_shared(pointer) ? (local void *)pointer : NULL;
}

private
void *__to_private(void *pointer)
{
    return __nvvm_isspacep_local(pointer) ? (private void *)pointer : NULL;
}

BUILT_IN cl_mem_fence_flags get_fence(const void *pointer)
{
    return __nvvm_isspacep_shared(pointer) ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE;
}

BUILT_IN cl_mem_fence_flags get_fence(void *pointer)
{
    return get_fence((const void *)pointer);
}

int vprintf(const char *format, void *arguments);

/* The compiler sends printf here, with its arguments packed. */
int __heddle_opencl_printf(constant char *format, void *arguments)
{
    return vprintf((const char *)(size_t)format, arguments) < 0 ? -1 : 0;
}
