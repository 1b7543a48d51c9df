#include "runtime/heap.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/param.h>
#include <utlist.h>

enum {
    MOST_SPARES = 64,
    /* A heap may take up an eighth more than the program ever had in use at once, and this. */
    ALLOWANCE = 32 << 20,
    /* A block that has touched less than this beyond its end is not worth trimming. */
    LEAST_TAIL = 1 << 20,
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct range_node *extents; /* of all heaps, spare or not */

static void lock_heaps(void)
{
    pthread_mutex_lock(&lock);
}

static void unlock_heaps(void)
{
    pthread_mutex_unlock(&lock);
}

static void resume_after_fork(bool is_child)
{
    (void)is_child;
    unlock_heaps();
}

__attribute__((constructor)) static void watch_forks(void)
{
    static const struct fork_handler handler = {lock_heaps, resume_after_fork};
    forks_watch(FORK_ALLOCATOR, &handler);
}

static size_t capacity_of(const struct extent *extent)
{
    return extent->range.end - extent->range.begin;
}

static void unlink_extent(struct extent **list, struct extent *extent)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): it does not know that only the last has no next */
    DL_DELETE(*list, extent);
    extent->prev = NULL;
}

static void remove_spare(struct extent *extent)
{
    unlink_extent(&extent->heap->spares, extent);
    extent->heap->spare_count--;
    extent->heap->spare_bytes -= extent->touched_bytes;
}

/* All static functions from here on are called with the lock, and let go of it to call the source. */
static void give_back(struct extent *extent)
{
    struct heap *heap = extent->heap;
    range_tree_remove(&extents, &extent->range);
    heap->touched_bytes -= extent->touched_bytes;
    unlock_heaps();
    heap->source->give_back(heap, extent);
    free(extent);
    lock_heaps();
}

static void drop_oldest_spare(struct heap *heap)
{
    struct extent *oldest = heap->spares;
    remove_spare(oldest); /* NOLINT(clang-analyzer-unix.Malloc): the last one has left its heap's list */
    give_back(oldest);
}

static bool is_over_budget(const struct heap *heap, size_t more_bytes)
{
    uint64_t peak = MAX(heap->peak_bytes, heap->used_bytes + more_bytes);
    return heap->touched_bytes + more_bytes > peak + peak / 8 + ALLOWANCE;
}

static void make_room(struct heap *heap, size_t more_bytes)
{
    while (heap->spares && is_over_budget(heap, more_bytes))
        drop_oldest_spare(heap);
    while (heap->loose && is_over_budget(heap, more_bytes)) {
        struct extent *loose = heap->loose;
        unlink_extent(&heap->loose, loose);
        /* Under the lock, or the block could be released and its tail be in use again. */
        heap->source->discard_tail(loose, loose->bytes);
        heap->touched_bytes -= loose->touched_bytes - loose->bytes;
        loose->touched_bytes = loose->bytes;
    }
}

/* The tightest fit and, of equals, the newest, which the caches may still hold. One that is far too large
 * will do if it would otherwise have to go. */
static struct extent *take_spare(struct heap *heap, const struct memory_request *request)
{
    size_t bytes = request->bytes, most = bytes + bytes / 8;
    if (heap->source->discard_tail)
        most = is_over_budget(heap, bytes) ? SIZE_MAX : 2 * bytes;
    struct extent *best = NULL;
    for (struct extent *spare = heap->spares; spare; spare = spare->next) {
        if (spare->kind == request->kind && capacity_of(spare) >= bytes && spare->touched_bytes <= most &&
            (!best || capacity_of(spare) <= capacity_of(best)))
            best = spare;
    }
    if (best)
        remove_spare(best);
    return best;
}

static bool ask_source(struct heap *heap, const struct memory_request *request, struct extent *extent,
                       struct heddle_error *error)
{
    unlock_heaps();
    bool is_given = heap->source->obtain(heap, request, extent, error);
    lock_heaps();
    return is_given;
}

static struct extent *take_fresh(struct heap *heap, const struct memory_request *request,
                                 struct heddle_error *error)
{
    struct extent *extent = calloc(1, sizeof *extent);
    if (!extent) {
        heddle_out_of_memory(error);
        return NULL;
    }
    *extent = (struct extent){.kind = request->kind, .heap = heap};
    make_room(heap, request->bytes);
    bool is_given = ask_source(heap, request, extent, error);
    if (!is_given && heap->spares) {
        while (heap->spares)
            drop_oldest_spare(heap);
        is_given = ask_source(heap, request, extent, error);
    }
    if (!is_given) {
        free(extent);
        return NULL;
    }
    range_tree_insert(&extents, &extent->range);
    return extent;
}

/* New memory is zero at no cost for the pages that are never touched. */
static struct extent *take_extent(struct heap *heap, const struct memory_request *request,
                                  struct heddle_error *error)
{
    struct extent *extent = request->is_zeroed ? NULL : take_spare(heap, request);
    if (!extent)
        extent = take_fresh(heap, request, error);
    if (!extent)
        return NULL;
    extent->use = EXTENT_BLOCK;
    extent->bytes = request->bytes;
    heap->touched_bytes += MAX(extent->touched_bytes, extent->bytes) - extent->touched_bytes;
    extent->touched_bytes = MAX(extent->touched_bytes, extent->bytes);
    heap->used_bytes += extent->bytes;
    heap->peak_bytes = MAX(heap->peak_bytes, heap->used_bytes);
    return extent;
}

static void release_extent(struct extent *extent)
{
    struct heap *heap = extent->heap;
    extent->use = EXTENT_SPARE;
    heap->used_bytes -= extent->bytes;
    if (heap->source->forbids_reuse || extent->touched_bytes > heap->most_spare_bytes) {
        give_back(extent);
        return;
    }
    if (heap->source->rest) {
        unlock_heaps();
        heap->source->rest(extent);
        lock_heaps();
    }
    DL_APPEND(heap->spares, extent);
    heap->spare_count++;
    heap->spare_bytes += extent->touched_bytes;
    while (heap->spare_count > MOST_SPARES || heap->spare_bytes > heap->most_spare_bytes)
        drop_oldest_spare(heap);
}

static void *allocate_block(struct heap *heap, const struct memory_request *request,
                            struct heddle_error *error)
{
    struct extent *extent = take_extent(heap, request, error);
    if (extent && heap->source->discard_tail && extent->touched_bytes - extent->bytes >= LEAST_TAIL)
        DL_APPEND(heap->loose, extent);
    return extent ? (void *)extent->range.begin : NULL;
}

static struct extent **open_slabs_of(struct heap *heap, struct slot_shape shape)
{
    return &heap->open_slabs[shape.is_packed][shape.size_class];
}

static struct extent *add_slab(struct heap *heap, struct slot_shape shape, struct heddle_error *error)
{
    struct slab *slab = slab_create(shape);
    if (!slab) {
        heddle_out_of_memory(error);
        return NULL;
    }
    struct extent *extent = take_extent(heap, &(struct memory_request){.bytes = slab_bytes(slab)}, error);
    if (!extent) {
        free(slab);
        return NULL;
    }
    extent->use = EXTENT_SLAB;
    extent->slab = slab;
    DL_PREPEND(*open_slabs_of(heap, shape), extent);
    return extent;
}

static void *allocate_slot(struct heap *heap, struct slot_shape shape, size_t bytes,
                           struct heddle_error *error)
{
    struct extent **open = open_slabs_of(heap, shape), *extent = *open ? *open : add_slab(heap, shape, error);
    if (!extent)
        return NULL;
    size_t offset = slab_take(extent->slab, bytes);
    if (slab_is_full(extent->slab))
        unlink_extent(open, extent);
    return (char *)extent->range.begin + offset;
}

/* An empty slab stays if its class has no other with room, so that a repeated directive finds it. */
static void release_slot(struct extent *extent, size_t offset)
{
    struct extent **open = open_slabs_of(extent->heap, extent->slab->shape);
    if (slab_is_full(extent->slab))
        DL_PREPEND(*open, extent);
    slab_put_back(extent->slab, offset);
    if (extent->slab->taken > 0 || !(*open)->next)
        return;
    unlink_extent(open, extent);
    free(extent->slab);
    release_extent(extent);
}

void *heap_allocate(struct heap *heap, struct memory_request request, struct heddle_error *error)
{
    const struct memory_source *source = heap->source;
    if (source->has_one_kind)
        request.kind = HEDDLE_MEMORY_DEVICE;
    struct slot_shape shape;
    bool is_small = !source->forbids_reuse && !request.is_zeroed && request.kind == HEDDLE_MEMORY_DEVICE &&
                    slot_shape_for(request.bytes, source->margin, request.packed_alignment, &shape);
    lock_heaps();
    void *memory =
        is_small ? allocate_slot(heap, shape, request.bytes, error) : allocate_block(heap, &request, error);
    unlock_heaps();
    return memory;
}

/* Returns the extent around the allocation that holds or starts at the address, or null. */
static struct extent *find(const void *address, struct heddle_allocation *allocation)
{
    struct extent *extent = (struct extent *)range_tree_at_or_above(extents, (uintptr_t)address);
    if (!extent || extent->range.begin > (uintptr_t)address || extent->use == EXTENT_SPARE)
        return NULL;
    size_t offset = (uintptr_t)address - extent->range.begin;
    struct slot_use slot = {.bytes = extent->bytes};
    if (extent->use == EXTENT_SLAB && !slab_find(extent->slab, offset, &slot))
        return NULL;
    *allocation =
        (struct heddle_allocation){(char *)extent->range.begin + slot.offset, slot.bytes, extent->kind};
    return offset - slot.offset < MAX(slot.bytes, 1) ? extent : NULL;
}

bool heddle_memory_find(const void *address, struct heddle_allocation *allocation)
{
    lock_heaps();
    bool is_found = find(address, allocation);
    unlock_heaps();
    return is_found;
}

bool heap_release(void *memory)
{
    lock_heaps();
    struct heddle_allocation allocation;
    struct extent *extent = find(memory, &allocation);
    bool is_allocated = extent && allocation.begin == memory;
    if (is_allocated && extent->use == EXTENT_SLAB) {
        release_slot(extent, (uintptr_t)memory - extent->range.begin);
    } else if (is_allocated) {
        if (extent->prev)
            unlink_extent(&extent->heap->loose, extent);
        release_extent(extent);
    }
    unlock_heaps();
    return is_allocated;
}
