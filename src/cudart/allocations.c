#include "cudart/allocations.h"

#include <stdlib.h>
#include <sys/param.h>

#include "base/range_tree.h"
#include "cudart/capture.h"
#include "cudart/commands.h"

struct record {
    struct range_node range; /* first, so that a node is its record */
    struct allocation allocation;
};

/* Under the lock. */
static struct range_node *records;
static size_t bytes_in_use;
static atomic_size_t registrations;

/* Needs the lock. */
static struct record *record_at(const void *address)
{
    struct range_node *node = range_tree_at_or_above(records, (uintptr_t)address);
    return node && node->begin <= (uintptr_t)address ? (struct record *)node : NULL;
}

struct allocation find_allocation(const void *address)
{
    pthread_mutex_lock(&cuda_lock);
    const struct record *record = record_at(address);
    struct allocation found = record ? record->allocation : (struct allocation){0};
    pthread_mutex_unlock(&cuda_lock);
    struct heddle_allocation other;
    if (!record && heddle_memory_find(address, &other))
        return (struct allocation){other.begin, other.bytes, cudaMemoryTypeDevice, FROM_ELSEWHERE,
                                   .device = &devices[calling_thread.device]};
    return found;
}

void count_pool_bytes(cudaMemPool_t pool, ptrdiff_t change)
{
    uint64_t *values = pool->values, used = values[cudaMemPoolAttrUsedMemCurrent] + change;
    values[cudaMemPoolAttrUsedMemCurrent] = values[cudaMemPoolAttrReservedMemCurrent] = used;
    values[cudaMemPoolAttrUsedMemHigh] = MAX(values[cudaMemPoolAttrUsedMemHigh], used);
    values[cudaMemPoolAttrReservedMemHigh] = MAX(values[cudaMemPoolAttrReservedMemHigh], used);
}

/* Needs the lock. `sign` is 1 or -1. */
static void count(const struct allocation *allocation, int sign)
{
    if (allocation->origin == FROM_REGISTER)
        atomic_fetch_add_explicit(&registrations, sign, memory_order_relaxed);
    else
        bytes_in_use += sign * allocation->bytes;
    if (allocation->pool)
        count_pool_bytes(allocation->pool, sign * (ptrdiff_t)allocation->bytes);
}

static cudaError_t remember(struct allocation allocation)
{
    struct record *record = malloc(sizeof *record);
    REQUIRE_MEMORY(record);
    uintptr_t begin = (uintptr_t)allocation.begin;
    *record = (struct record){{.begin = begin, .end = begin + allocation.bytes}, allocation};
    pthread_mutex_lock(&cuda_lock);
    const struct range_node *next = range_tree_at_or_above(records, begin);
    bool overlaps = next && next->begin < record->range.end;
    if (!overlaps) {
        range_tree_insert(&records, &record->range);
        count(&allocation, 1);
    }
    pthread_mutex_unlock(&cuda_lock);
    if (overlaps)
        free(record);
    REQUIRE(!overlaps, cudaErrorHostMemoryAlreadyRegistered, "CUDA knows of the memory already.");
    return cudaSuccess;
}

/* Needs the lock. */
static struct allocation forget(struct record *record)
{
    struct allocation allocation = record->allocation;
    range_tree_remove(&records, &record->range);
    count(&allocation, -1);
    free(record);
    return allocation;
}

cudaError_t allocate(void **pointer, struct allocation model)
{
    static const enum heddle_memory_kind kinds[] = {[cudaMemoryTypeHost] = HEDDLE_MEMORY_PINNED,
                                                    [cudaMemoryTypeDevice] = HEDDLE_MEMORY_DEVICE,
                                                    [cudaMemoryTypeManaged] = HEDDLE_MEMORY_MANAGED};
    REQUIRE_POINTER(pointer);
    *pointer = NULL;
    if (model.bytes == 0)
        return cudaSuccess;
    struct heddle_error error;
    model.begin = heddle_memory_allocate_common(model.device->core, kinds[model.type], model.bytes, &error);
    REQUIRE(model.begin, cudaErrorMemoryAllocation, "%s", error.message);
    cudaError_t result = remember(model);
    if (result)
        release_memory(&model);
    else
        *pointer = model.begin;
    return result;
}

cudaError_t withdraw(void *pointer, bool is_pinned, struct allocation *allocation)
{
    pthread_mutex_lock(&cuda_lock);
    struct record *record = record_at(pointer);
    bool is_known = record, fits = record && record->allocation.begin == pointer &&
                                   record->allocation.origin == FROM_MALLOC &&
                                   (record->allocation.type == cudaMemoryTypeHost) == is_pinned;
    if (fits)
        *allocation = forget(record);
    pthread_mutex_unlock(&cuda_lock);
    /* The checker knows where it was freed before. */
    if (!is_known && devices[0].info->checks && !heddle_memory_find(pointer, &(struct heddle_allocation){0}))
        heddle_memory_release(devices[0].core, pointer);
    REQUIRE(fits, cudaErrorInvalidValue, "%p is not what %s gave, or has been freed.", pointer,
            is_pinned ? "cudaMallocHost" : "cudaMalloc");
    return cudaSuccess;
}

void release_memory(const struct allocation *allocation)
{
    if (allocation->origin != FROM_REGISTER)
        heddle_memory_release(allocation->device->core, allocation->begin);
}

void free_all_allocations(struct device *device)
{
    pthread_mutex_lock(&cuda_lock);
    struct range_node *node;
    for (uintptr_t next = 0; (node = range_tree_at_or_above(records, next));) {
        next = node->end;
        struct record *record = (struct record *)node;
        if (record->allocation.device == device && record->allocation.origin != FROM_ELSEWHERE) {
            struct allocation allocation = forget(record);
            release_memory(&allocation);
        }
    }
    pthread_mutex_unlock(&cuda_lock);
}

bool has_registered_memory(void)
{
    return atomic_load_explicit(&registrations, memory_order_relaxed) > 0;
}

static cudaError_t allocate_here(void **pointer, size_t bytes, enum cudaMemoryType type, unsigned flags)
{
    struct device *device;
    TRY(enter_device(&device));
    TRY(require_no_strict_capture());
    return allocate(pointer,
                    (struct allocation){.bytes = bytes, .type = type, .device = device, .flags = flags});
}

cudaError_t cudaMalloc(void **pointer, size_t bytes)
{
    return allocate_here(pointer, bytes, cudaMemoryTypeDevice, 0);
}

cudaError_t cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height)
{
    size_t bytes;
    REQUIRE_POINTER(pitch);
    *pitch = roundup(width, PITCH_ALIGNMENT);
    REQUIRE(*pitch >= width && !__builtin_mul_overflow(*pitch, height, &bytes), cudaErrorMemoryAllocation,
            "%zu rows of %zu bytes are too many.", height, width);
    return cudaMalloc(pointer, bytes);
}

cudaError_t cudaMalloc3D(cudaPitchedPtr *volume, cudaExtent extent)
{
    size_t rows;
    REQUIRE_POINTER(volume);
    REQUIRE(!__builtin_mul_overflow(extent.height, extent.depth, &rows), cudaErrorMemoryAllocation,
            "it has too many rows.");
    *volume = (cudaPitchedPtr){.xsize = extent.width, .ysize = extent.height};
    return cudaMallocPitch(&volume->ptr, &volume->pitch, extent.width, rows);
}

cudaError_t cudaMallocManaged(void **pointer, size_t bytes, unsigned flags)
{
    REQUIRE(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost, cudaErrorInvalidValue,
            "the flags %#x are neither cudaMemAttachGlobal nor cudaMemAttachHost.", flags);
    return allocate_here(pointer, bytes, cudaMemoryTypeManaged, flags);
}

cudaError_t cudaHostAlloc(void **pointer, size_t bytes, unsigned flags)
{
    REQUIRE_FLAGS(flags, cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined);
    return allocate_here(pointer, bytes, cudaMemoryTypeHost, flags | cudaHostAllocMapped);
}

cudaError_t cudaMallocHost(void **pointer, size_t bytes)
{
    return cudaHostAlloc(pointer, bytes, cudaHostAllocDefault);
}

/* Any device may still be using the memory. */
static cudaError_t finish_all_devices(void)
{
    struct device *device;
    TRY(enter_device(&device));
    TRY(require_no_strict_capture());
    for (int number = 0; number < heddle_device_count(); number++)
        TRY(finish_device(&devices[number]));
    return require_healthy(device);
}

static cudaError_t free_after_use(void *pointer, bool is_pinned)
{
    struct device *device;
    struct allocation allocation;
    if (!pointer)
        return enter_device(&device);
    TRY(finish_all_devices());
    TRY(withdraw(pointer, is_pinned, &allocation));
    release_memory(&allocation);
    return cudaSuccess;
}

cudaError_t cudaFree(void *pointer)
{
    return free_after_use(pointer, false);
}

cudaError_t cudaFreeHost(void *pointer)
{
    return free_after_use(pointer, true);
}

cudaError_t cudaHostRegister(void *pointer, size_t bytes, unsigned flags)
{
    struct device *device;
    TRY(enter_device(&device));
    REQUIRE((uintptr_t)pointer + bytes > (uintptr_t)pointer && pointer, cudaErrorInvalidValue,
            "there is nothing to register.");
    REQUIRE_FLAGS(flags, cudaHostRegisterPortable | cudaHostRegisterMapped | cudaHostRegisterIoMemory |
                             cudaHostRegisterReadOnly);
    return remember(
        (struct allocation){pointer, bytes, cudaMemoryTypeHost, FROM_REGISTER, device, .flags = flags});
}

cudaError_t cudaHostUnregister(void *pointer)
{
    REQUIRE_POINTER(pointer);
    TRY(finish_all_devices());
    pthread_mutex_lock(&cuda_lock);
    struct record *record = record_at(pointer);
    bool is_registered =
        record && record->allocation.begin == pointer && record->allocation.origin == FROM_REGISTER;
    if (is_registered)
        forget(record);
    pthread_mutex_unlock(&cuda_lock);
    REQUIRE(is_registered, cudaErrorHostMemoryNotRegistered, "%p is not registered.", pointer);
    return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t *free_bytes, size_t *total_bytes)
{
    struct device *device;
    TRY(enter_device(&device));
    size_t total = device->info->memory_bytes;
    if (total_bytes)
        *total_bytes = total;
    /* The host's own data has to fit too. */
    size_t usable = total / 2;
    if (free_bytes)
        UNDER_LOCK(*free_bytes = usable - MIN(usable, bytes_in_use));
    return cudaSuccess;
}
