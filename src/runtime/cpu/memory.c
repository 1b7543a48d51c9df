/* Programs map the same arrays for kernel after kernel, and fresh pages cost more than the copy into them. So
 * big blocks are mapped here and kept for reuse; small ones come from malloc.
 *
 * A GPU forgives a kernel that strays a little past its array, and real programs do. So every block has a
 * margin on both sides, and its record lies elsewhere. */
#include "runtime/cpu/memory.h"

#include <heddle/parallel.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/sysinfo.h>

#define HASH_NONFATAL_OOM 1
#include <uthash.h>
#include <utlist.h>

#include "abi/kernel.h"
#include "base/forks.h"

enum {
    PAGE = 4096,
    HUGE_PAGE = 2 << 20,
    MARGIN = HEDDLE_MEMORY_ALIGNMENT,
    BIG_BYTES = 64 << 10,
    /* Arrays that start at one offset in a page make loads wait for unrelated stores, and in huge pages they
     * also compete for the same cache sets. Successive blocks start far apart in a page, and in other pages.
     */
    STAGGER_STEP = PAGE + 7 * HEDDLE_MEMORY_ALIGNMENT,
    STAGGER_POSITIONS = PAGE / HEDDLE_MEMORY_ALIGNMENT,
    MAX_SPARE_BLOCKS = 64,
    /* Spare blocks may hold this much, or else as much as the program ever had at once. */
    SPARE_ALLOWANCE = 64 << 20,
    /* The system may take back a spare block of this size if it runs short. */
    RECLAIMABLE_BYTES = 64 << 20,
    COPY_BYTES_PER_THREAD = 256 << 10,
};

struct block {
    void *memory; /* what the caller got */
    char *start;
    size_t mapped_bytes; /* 0 if `start` is from malloc */
    struct block *prev, *next;
    UT_hash_handle hh;
};

static struct {
    pthread_mutex_t lock;
    struct block *live;   /* by `memory` */
    struct block *spares; /* oldest first */
    size_t spare_count, spare_bytes;
    size_t live_bytes, peak_bytes; /* of mapped blocks */
    unsigned mappings_made;
} heap = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void lock_heap(void)
{
    pthread_mutex_lock(&heap.lock);
}

static void unlock_heap(void)
{
    pthread_mutex_unlock(&heap.lock);
}

static void resume_after_fork(bool is_child)
{
    (void)is_child;
    unlock_heap();
}

static uint64_t total_bytes, swap_bytes;

__attribute__((constructor)) static void set_up(void)
{
    struct sysinfo machine = {0};
    sysinfo(&machine);
    total_bytes = (uint64_t)machine.totalram * machine.mem_unit;
    swap_bytes = (uint64_t)machine.totalswap * machine.mem_unit;
    static const struct fork_handler handler = {lock_heap, resume_after_fork};
    forks_watch(FORK_ALLOCATORS, &handler);
}

uint64_t cpu_memory_total(void)
{
    return total_bytes;
}

static void destroy(struct block *block)
{
    if (block->mapped_bytes)
        munmap(block->start, block->mapped_bytes);
    else
        free(block->start);
    free(block);
}

static void remove_spare(struct block *block)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): it does not know that only the last has no next */
    DL_DELETE(heap.spares, block);
    heap.spare_count--;
    heap.spare_bytes -= block->mapped_bytes;
}

static void trim_spares(size_t allowed_bytes)
{
    for (;;) {
        lock_heap();
        struct block *oldest =
            heap.spare_bytes > allowed_bytes || heap.spare_count > MAX_SPARE_BLOCKS ? heap.spares : NULL;
        if (oldest)
            remove_spare(oldest);
        unlock_heap();
        if (!oldest)
            return;
        destroy(oldest);
    }
}

static size_t capacity_of(const struct block *block)
{
    return (size_t)(block->start + block->mapped_bytes - MARGIN - (char *)block->memory);
}

/* The tightest fit and, of equals, the newest, which the caches may still hold. */
static struct block *take_spare(size_t bytes)
{
    struct block *best = NULL;
    size_t best_capacity = 2 * bytes + PAGE;
    lock_heap();
    for (struct block *block = heap.spares; block; block = block->next) {
        size_t capacity = capacity_of(block);
        if (capacity >= bytes && capacity <= best_capacity) {
            best = block;
            best_capacity = capacity;
        }
    }
    if (best)
        remove_spare(best);
    unlock_heap();
    return best;
}

static char *map_pages(size_t bytes, bool huge)
{
    size_t slack = huge ? HUGE_PAGE : 0;
    char *start = mmap(NULL, bytes + slack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return NULL;
    if (!huge)
        return start;
    size_t before = -(uintptr_t)start % HUGE_PAGE;
    if (before)
        munmap(start, before);
    munmap(start + before + bytes, slack - before);
    madvise(start + before, bytes, MADV_HUGEPAGE);
    return start + before;
}

static void map_block(struct block *block, size_t bytes)
{
    lock_heap();
    size_t offset = MARGIN + heap.mappings_made++ % STAGGER_POSITIONS * STAGGER_STEP;
    unlock_heap();
    bool huge = bytes >= HUGE_PAGE / 2;
    size_t needed = offset + bytes + MARGIN;
    /* A short tail is cheaper in small pages than one more huge page is to clear. */
    size_t unit = huge && needed % HUGE_PAGE > HUGE_PAGE / 8 ? HUGE_PAGE : PAGE;
    block->mapped_bytes = roundup(needed, unit);
    block->start = map_pages(block->mapped_bytes, huge);
    if (!block->start) {
        trim_spares(0);
        block->start = map_pages(block->mapped_bytes, huge);
    }
    block->memory = block->start ? block->start + offset : NULL;
}

static struct block *create_block(size_t bytes)
{
    struct block *block = calloc(1, sizeof *block);
    if (!block)
        return NULL;
    if (bytes >= BIG_BYTES) {
        map_block(block, bytes);
    } else {
        /* Aligned by hand: aligned_alloc passes by malloc's per-thread caches. */
        block->start = malloc(MARGIN + HEDDLE_MEMORY_ALIGNMENT + bytes + MARGIN);
        if (block->start)
            block->memory = block->start + MARGIN + -(uintptr_t)block->start % HEDDLE_MEMORY_ALIGNMENT;
    }
    if (block->start)
        return block;
    free(block);
    return NULL;
}

void *cpu_memory_allocate(size_t bytes, bool zeroed)
{
    if (bytes > total_bytes + swap_bytes)
        return NULL;
    /* A new mapping is zero, at no cost for the pages that are never touched. */
    struct block *block = bytes >= BIG_BYTES && !zeroed ? take_spare(bytes) : NULL;
    if (!block)
        block = create_block(bytes);
    if (!block)
        return NULL;
    if (zeroed && !block->mapped_bytes)
        memset(block->memory, 0, bytes);

    lock_heap();
    HASH_ADD_PTR(heap.live, memory, block);
    bool recorded = block->hh.tbl != NULL;
    if (recorded)
        heap.live_bytes += block->mapped_bytes;
    heap.peak_bytes = MAX(heap.peak_bytes, heap.live_bytes);
    unlock_heap();
    if (recorded)
        return block->memory;
    destroy(block);
    return NULL;
}

static void keep_as_spare(struct block *block)
{
    if (block->mapped_bytes >= RECLAIMABLE_BYTES)
        madvise(block->start, block->mapped_bytes, MADV_FREE);
    lock_heap();
    DL_APPEND(heap.spares, block);
    heap.spare_count++;
    heap.spare_bytes += block->mapped_bytes;
    size_t allowed_bytes = MIN(MAX(heap.peak_bytes, SPARE_ALLOWANCE), total_bytes / 4);
    unlock_heap();
    trim_spares(allowed_bytes);
}

bool cpu_memory_release(void *memory)
{
    struct block *block;
    lock_heap();
    HASH_FIND_PTR(heap.live, &memory, block);
    if (block) {
        HASH_DEL(heap.live, block);
        heap.live_bytes -= block->mapped_bytes;
    }
    unlock_heap();
    if (!block)
        return false;
    if (block->mapped_bytes)
        keep_as_spare(block);
    else
        destroy(block);
    return true;
}

struct copy {
    char *destination;
    const char *source;
    size_t bytes;
};

static void copy_part(void *argument, int member, int team)
{
    const struct copy *copy = argument;
    int64_t first_page, end_page;
    heddle_balance211((int64_t)howmany(copy->bytes, PAGE), team, member, &first_page, &end_page);
    size_t start = (size_t)first_page * PAGE, end = MIN((size_t)end_page * PAGE, copy->bytes);
    memcpy(copy->destination + start, copy->source + start, end - start);
}

void cpu_memory_copy(void *destination, const void *source, size_t bytes)
{
    uintptr_t to = (uintptr_t)destination, from = (uintptr_t)source;
    size_t team = MIN(bytes / COPY_BYTES_PER_THREAD, HEDDLE_MAX_THREADS);
    if (team <= 1 || MAX(to, from) - MIN(to, from) < bytes)
        memmove(destination, source, bytes);
    else
        heddle_parallel((int)team, copy_part, &(struct copy){destination, source, bytes});
}
