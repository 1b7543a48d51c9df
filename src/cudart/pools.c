/* Allocation in a stream's order. The one allocator keeps released memory anyway, so a pool only counts. */
#include <stdlib.h>
#include <utlist.h>

#include "cudart/allocations.h"
#include "cudart/capture.h"
#include "cudart/streams.h"

static struct CUmemPoolHandle_st *pools;
static cudaMemPool_t default_pools[HEDDLE_MAX_CPU_DEVICES], chosen_pools[HEDDLE_MAX_CPU_DEVICES];

/* Needs the lock. Null if the host is out of memory. */
static cudaMemPool_t make_pool(struct CUmemPoolHandle_st model)
{
    cudaMemPool_t pool = pools;
    while (pool && !(pool->is_destroyed && pool->values[cudaMemPoolAttrUsedMemCurrent] == 0))
        pool = pool->next;
    if (!pool) {
        pool = malloc(sizeof *pool);
        if (!pool)
            return NULL;
        LL_PREPEND(pools, pool);
    }
    model.next = pool->next;
    for (int choice = cudaMemPoolReuseFollowEventDependencies; choice < cudaMemPoolAttrReleaseThreshold;
         choice++)
        model.values[choice] = true;
    *pool = model;
    return pool;
}

static cudaError_t require_pool(cudaMemPool_t handle)
{
    pthread_mutex_lock(&cuda_lock);
    cudaMemPool_t pool = pools;
    while (pool && (pool != handle || pool->is_destroyed))
        pool = pool->next;
    pthread_mutex_unlock(&cuda_lock);
    REQUIRE(pool, cudaErrorInvalidValue, "the pool has been destroyed, or never was one.");
    return cudaSuccess;
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int number)
{
    struct device *device;
    TRY(find_device(number, &device));
    REQUIRE_POINTER(pool);
    pthread_mutex_lock(&cuda_lock);
    if (!default_pools[number])
        default_pools[number] = make_pool((struct CUmemPoolHandle_st){device, .is_default = true});
    *pool = default_pools[number];
    pthread_mutex_unlock(&cuda_lock);
    REQUIRE_MEMORY(*pool);
    return cudaSuccess;
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int number)
{
    TRY(cudaDeviceGetDefaultMemPool(pool, number));
    UNDER_LOCK(*pool = chosen_pools[number] ? chosen_pools[number] : *pool);
    return cudaSuccess;
}

cudaError_t cudaDeviceSetMemPool(int number, cudaMemPool_t pool)
{
    TRY(require_pool(pool));
    REQUIRE(pool->device->number == number, cudaErrorInvalidValue, "the pool is of another device.");
    UNDER_LOCK(chosen_pools[number] = pool);
    return cudaSuccess;
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const struct cudaMemPoolProps *properties)
{
    struct device *device;
    REQUIRE_POINTER(pool);
    REQUIRE(properties && properties->allocType == cudaMemAllocationTypePinned &&
                properties->location.type == cudaMemLocationTypeDevice,
            cudaErrorInvalidValue, "a pool is of cudaMemAllocationTypePinned, on a device.");
    REQUIRE(!properties->handleTypes, cudaErrorNotSupported, "pools cannot be shared between processes.");
    TRY(find_device(properties->location.id, &device));
    UNDER_LOCK(*pool = make_pool((struct CUmemPoolHandle_st){device, .most_bytes = properties->maxSize}));
    REQUIRE_MEMORY(*pool);
    return cudaSuccess;
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool)
{
    TRY(require_pool(pool));
    REQUIRE(!pool->is_default, cudaErrorInvalidValue, "a default pool cannot be destroyed.");
    cudaMemPool_t *chosen = &chosen_pools[pool->device->number];
    UNDER_LOCK(pool->is_destroyed = true; *chosen = *chosen == pool ? NULL : *chosen);
    return cudaSuccess;
}

static cudaError_t require_attribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute, const void *value)
{
    TRY(require_pool(pool));
    REQUIRE_POINTER(value);
    REQUIRE(attribute >= cudaMemPoolReuseFollowEventDependencies && attribute <= cudaMemPoolAttrUsedMemHigh,
            cudaErrorInvalidValue, "there is no attribute %d.", attribute);
    return cudaSuccess;
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void *value)
{
    TRY(require_attribute(pool, attribute, value));
    if (attribute < cudaMemPoolAttrReleaseThreshold)
        UNDER_LOCK(*(int *)value = (int)pool->values[attribute]);
    else
        UNDER_LOCK(*(uint64_t *)value = pool->values[attribute]);
    return cudaSuccess;
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void *value)
{
    TRY(require_attribute(pool, attribute, value));
    uint64_t number =
        attribute < cudaMemPoolAttrReleaseThreshold ? (uint64_t)*(int *)value : *(uint64_t *)value;
    bool is_peak = attribute == cudaMemPoolAttrReservedMemHigh || attribute == cudaMemPoolAttrUsedMemHigh;
    REQUIRE(attribute <= cudaMemPoolAttrReleaseThreshold || (is_peak && number == 0), cudaErrorInvalidValue,
            "of the counts, only a peak can be set, and only to 0.");
    UNDER_LOCK(pool->values[attribute] = number; count_pool_bytes(pool, 0));
    return cudaSuccess;
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const struct cudaMemAccessDesc *accesses, size_t count)
{
    TRY(require_pool(pool));
    REQUIRE(accesses || count == 0, cudaErrorInvalidValue, "the list is null.");
    for (size_t i = 0; i < count; i++) {
        struct device *device;
        TRY(find_device(accesses[i].location.id, &device));
        if (accesses[i].flags)
            atomic_store_explicit(&device->uses_foreign_pools, true, memory_order_relaxed);
    }
    return cudaSuccess;
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t kept_bytes)
{
    (void)kept_bytes;
    return require_pool(pool);
}

static uint64_t capture_of(struct CUstream_st *stream)
{
    uint64_t id;
    UNDER_LOCK(id = stream->capture ? stream->capture->id : 0);
    return id;
}

/* The memory is there at once, which is as good as in the stream's order. A graph keeps its own while it
 * lasts. */
cudaError_t cudaMallocFromPoolAsync(void **pointer, size_t bytes, cudaMemPool_t pool, cudaStream_t stream)
{
    uint64_t used;
    TRY(enter_stream(stream, &stream));
    TRY(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used));
    REQUIRE(!pool->most_bytes || fits_within(used, bytes, pool->most_bytes), cudaErrorMemoryAllocation,
            "the pool is limited to %zu bytes.", pool->most_bytes);
    struct allocation model = {.bytes = bytes,
                               .type = cudaMemoryTypeDevice,
                               .device = pool->device,
                               .pool = pool,
                               .capture = capture_of(stream)};
    TRY(allocate(pointer, model));
    return model.capture && bytes
               ? capture_node(stream, (struct CUgraphNode_st){.type = cudaGraphNodeTypeMemAlloc})
               : cudaSuccess;
}

cudaError_t cudaMallocAsync(void **pointer, size_t bytes, cudaStream_t stream)
{
    struct CUstream_st *found;
    cudaMemPool_t pool;
    TRY(enter_stream(stream, &found));
    TRY(cudaDeviceGetMemPool(&pool, found->device->number));
    return cudaMallocFromPoolAsync(pointer, bytes, pool, stream);
}

enum { MOST_BYTES_TO_RELEASE = 64 << 20 };

static atomic_size_t bytes_to_release;

struct release {
    struct work work;
    struct allocation allocation;
};

static void release_in_order(struct work *work, struct device *device)
{
    (void)device;
    release_memory(&((struct release *)work)->allocation);
    atomic_fetch_sub_explicit(&bytes_to_release, ((struct release *)work)->allocation.bytes,
                              memory_order_relaxed);
}

static void keep_for_replay(struct work *work, struct device *device)
{
    (void)work;
    (void)device;
}

static void release_with_graph(struct work *work)
{
    release_memory(&((struct release *)work)->allocation);
}

cudaError_t cudaFreeAsync(void *pointer, cudaStream_t stream)
{
    struct allocation allocation;
    TRY(enter_stream(stream, &stream));
    if (!pointer)
        return cudaSuccess;
    uint64_t capture = capture_of(stream);
    REQUIRE(!capture || find_allocation(pointer).capture == capture, cudaErrorInvalidValue,
            "a graph can free only what it has allocated.");
    TRY(withdraw(pointer, false, &allocation));
    struct release *release = malloc(sizeof *release);
    REQUIRE_MEMORY(release);
    if (capture) {
        *release = (struct release){
            {keep_for_replay, release_with_graph, cudaGraphNodeTypeMemFree, .start = HEDDLE_START_HERE},
            allocation};
        return submit(stream, &release->work, NULL, NULL);
    }
    *release = (struct release){{release_in_order, .start = HEDDLE_START_HERE, .survives_failure = true},
                                allocation};
    size_t pending = atomic_fetch_add_explicit(&bytes_to_release, allocation.bytes, memory_order_relaxed) +
                     allocation.bytes;
    /* A GPU gives the memory to the stream's next allocation. Here a loop would pile it up ahead of the
     * stream. */
    if (pending > MOST_BYTES_TO_RELEASE)
        return submit_and_wait(stream, &release->work);
    return submit(stream, &release->work, NULL, NULL);
}
