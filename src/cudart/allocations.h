/* The memory that CUDA knows of, and what it knows. */
#ifndef HEDDLE_CUDART_ALLOCATIONS_H
#define HEDDLE_CUDART_ALLOCATIONS_H

#include "cudart/device.h"

/* Under the lock. A destroyed pool stays in the list, as its allocations may outlive it, until another is
 * made. */
struct CUmemPoolHandle_st {
    struct device *device;
    bool is_default, is_destroyed;
    size_t most_bytes; /* or 0 */
    uint64_t values[cudaMemPoolAttrUsedMemHigh + 1];
    struct CUmemPoolHandle_st *next;
};

struct allocation {
    char *begin;
    size_t bytes;
    enum cudaMemoryType type; /* cudaMemoryTypeUnregistered if there is none */
    enum { FROM_MALLOC, FROM_REGISTER, FROM_ELSEWHERE /* a variable, or OpenMP's */ } origin;
    struct device *device;
    unsigned flags;
    cudaMemPool_t pool; /* or null */
    uint64_t capture;   /* the id of the one whose graph owns it, or 0 */
};

/* The one that holds the address. */
struct allocation find_allocation(const void *address);

/* The model has all but the address. */
cudaError_t allocate(void **pointer, struct allocation model);
/* Forgets one of FROM_MALLOC that starts there and is the host's or not, and returns it. Its memory stays. */
cudaError_t withdraw(void *pointer, bool is_pinned, struct allocation *allocation);
void release_memory(const struct allocation *allocation);
void free_all_allocations(struct device *device);

bool has_registered_memory(void);

/* It needs the lock. */
void count_pool_bytes(cudaMemPool_t pool, ptrdiff_t change);

#endif
