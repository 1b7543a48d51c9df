/* The memory that CUDA knows of, and what it knows. */
#ifndef HEDDLE_CUDART_ALLOCATIONS_H
#define HEDDLE_CUDART_ALLOCATIONS_H

#include "cudart/device.h"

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

/* Of pools.c. It needs the lock. */
void count_pool_bytes(cudaMemPool_t pool, ptrdiff_t change);

#endif
