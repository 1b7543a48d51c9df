#include "opencl/shared_blocks.h"

#include <stdlib.h>
#include <sys/param.h>

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

#include "abi/kernel.h"
#include "opencl/event.h"
#include "opencl/platform.h"

/* By the start of the runtime's allocation. Under driver_lock. */
static struct entry {
    void *allocation;
    struct shared_block block;
    UT_hash_handle hh;
} *entries;

cl_int allocate_shared_block(struct shared_block *block, size_t alignment)
{
    REQUIRE_CONTEXT(block->context);
    REQUIRE_CPU("shared virtual memory");
    REQUIRE(block->bytes > 0 && block->bytes <= largest_buffer(), CL_INVALID_BUFFER_SIZE,
            "an allocation has from 1 to %lu bytes, not %zu.", largest_buffer(), block->bytes);
    REQUIRE(powerof2(alignment), CL_INVALID_VALUE, "the alignment %zu is no power of two.", alignment);
    alignment = MAX(alignment, HEDDLE_MEMORY_ALIGNMENT);
    struct heddle_error error;
    char *allocation = heddle_memory_allocate_common(
        runtime_device(), HEDDLE_MEMORY_MANAGED, block->bytes + alignment - HEDDLE_MEMORY_ALIGNMENT, &error);
    REQUIRE(allocation, CL_OUT_OF_RESOURCES, "%s", error.message);
    block->start = __builtin_align_up(allocation, alignment);
    struct entry *entry = calloc(1, sizeof *entry);
    bool is_listed = false;
    if (entry) {
        entry->allocation = allocation;
        entry->block = *block;
        pthread_mutex_lock(&driver_lock);
        HASH_ADD_PTR(entries, allocation, entry);
        is_listed = entry->hh.tbl;
        pthread_mutex_unlock(&driver_lock);
    }
    if (is_listed)
        return CL_SUCCESS;
    free(entry);
    heddle_memory_release(runtime_device(), allocation);
    return REFUSAL(CL_OUT_OF_HOST_MEMORY, "the host has run out of memory.");
}

static void *allocation_at(const void *address)
{
    struct heddle_allocation allocation;
    return heddle_memory_find(address, &allocation) ? allocation.begin : NULL;
}

cl_int free_shared_block(cl_context context, void *start)
{
    REQUIRE_CONTEXT(context);
    if (!start)
        return CL_SUCCESS;
    void *allocation = allocation_at(start);
    struct entry *entry;
    pthread_mutex_lock(&driver_lock);
    HASH_FIND_PTR(entries, &allocation, entry);
    bool is_ours = entry && entry->block.start == start;
    if (is_ours)
        HASH_DEL(entries, entry);
    pthread_mutex_unlock(&driver_lock);
    REQUIRE(is_ours, CL_INVALID_VALUE, "%p is not the start of a shared allocation.", start);
    free(entry);
    heddle_memory_release(runtime_device(), allocation);
    return CL_SUCCESS;
}

bool find_shared_block(const void *address, struct shared_block *block)
{
    void *allocation = allocation_at(address);
    struct entry *entry;
    pthread_mutex_lock(&driver_lock);
    HASH_FIND_PTR(entries, &allocation, entry);
    if (entry)
        *block = entry->block;
    pthread_mutex_unlock(&driver_lock);
    return entry && (uintptr_t)address - (uintptr_t)block->start < block->bytes;
}
