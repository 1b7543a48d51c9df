/* OpenMP's allocators, all of which draw on the device heap, and dynamic shared memory. */
#include "device/openmp/state.h"

enum { DEFAULT_ALIGNMENT = 16, DEFAULT_ALLOCATOR = 1 };

extern __gpu_local char __heddle_dynamic_shared[];

void *llvm_omp_target_dynamic_shared_alloc(void)
{
    return (void *)__heddle_dynamic_shared;
}

void *llvm_omp_get_dynamic_shared(void)
{
    return (void *)__heddle_dynamic_shared;
}

void *omp_aligned_alloc(size_t alignment, size_t bytes, uintptr_t)
{
    return bytes ? aligned_alloc(alignment > DEFAULT_ALIGNMENT ? alignment : DEFAULT_ALIGNMENT, bytes) : NULL;
}

void *omp_alloc(size_t bytes, uintptr_t allocator)
{
    return omp_aligned_alloc(DEFAULT_ALIGNMENT, bytes, allocator);
}

void *omp_aligned_calloc(size_t alignment, size_t count, size_t item_bytes, uintptr_t allocator)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, item_bytes, &bytes))
        return NULL;
    void *memory = omp_aligned_alloc(alignment, bytes, allocator);
    return memory ? __builtin_memset(memory, 0, bytes) : NULL;
}

void *omp_calloc(size_t count, size_t item_bytes, uintptr_t allocator)
{
    return omp_aligned_calloc(DEFAULT_ALIGNMENT, count, item_bytes, allocator);
}

void omp_free(void *memory, uintptr_t)
{
    free(memory);
}

void omp_set_default_allocator(uintptr_t allocator)
{
    current_task()->controls.allocator = allocator;
}

uintptr_t omp_get_default_allocator(void)
{
    uintptr_t allocator = current_task()->controls.allocator;
    return allocator ? allocator : DEFAULT_ALLOCATOR;
}

/* For variables, whose users cannot test for null. */
void *__kmpc_aligned_alloc(int32_t, size_t alignment, size_t bytes, uintptr_t allocator)
{
    void *memory = omp_aligned_alloc(alignment, bytes ? bytes : 1, allocator);
    if (!memory)
        __heddle_fail("the device heap has no room for a variable", NULL);
    return memory;
}

void *__kmpc_alloc(int32_t thread, size_t bytes, uintptr_t allocator)
{
    return __kmpc_aligned_alloc(thread, DEFAULT_ALIGNMENT, bytes, allocator);
}

void __kmpc_free(int32_t, void *memory, uintptr_t)
{
    free(memory);
}

/* A local variable that other threads may see. On a CPU the compiler has put those of fixed size on the
 * stack. */
void *__kmpc_alloc_shared(size_t bytes)
{
    return __kmpc_alloc(0, bytes, DEFAULT_ALLOCATOR);
}

void __kmpc_free_shared(void *memory, size_t)
{
    free(memory);
}
