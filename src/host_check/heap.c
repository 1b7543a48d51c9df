/* Stands in front of the allocator, and keeps a note for each address at which a block may start. It takes no
 * lock, so forks and signals are no concern. */
#include "host_check/heap.h"

#include <dlfcn.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "base/error.h"

enum {
    STEP = 16,
    REGION_BITS = 30,
    ADDRESS_BITS = 48,
    LONGEST_SEARCH = 64 << 10,

    /* A note has these, and how many usable bytes the program did not ask for. */
    STARTS_BLOCK = 1 << 15,
    WAS_CLEARED = 1 << 14,
    IS_MARKED = 1 << 13,
    MOST_SLACK = IS_MARKED - 1,
};

typedef _Atomic uint16_t note;

static note *_Atomic regions[1 << (ADDRESS_BITS - REGION_BITS)];

/* A pointer to the next definition of a function. */
#define NEXT(name)                                                           \
    ({                                                                       \
        static void *_Atomic known;                                          \
        void *function = atomic_load_explicit(&known, memory_order_relaxed); \
        if (!function) {                                                     \
            function = dlsym(RTLD_NEXT, #name);                              \
            atomic_store_explicit(&known, function, memory_order_relaxed);   \
        }                                                                    \
        (__typeof__(name) *)function;                                        \
    })

static note *note_at(uintptr_t address, bool makes_room)
{
    const size_t notes = ((size_t)1 << REGION_BITS) / STEP;
    if (!address || address % STEP || address >> ADDRESS_BITS)
        return NULL;
    note *_Atomic *slot = &regions[address >> REGION_BITS], *region = atomic_load(slot);
    if (!region && makes_room) {
        note *fresh = mmap(NULL, notes * sizeof(note), PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (fresh == MAP_FAILED)
            return NULL;
        madvise((void *)fresh, notes * sizeof(note), MADV_NOHUGEPAGE);
        if (atomic_compare_exchange_strong(slot, &region, fresh))
            region = fresh;
        else
            munmap((void *)fresh, notes * sizeof(note));
    }
    return region ? &region[address / STEP % notes] : NULL;
}

static void *add_block(void *start, size_t bytes, unsigned flags)
{
    note *place = note_at((uintptr_t)start, true);
    if (place) {
        size_t slack = NEXT(malloc_usable_size)(start) - bytes;
        atomic_store_explicit(place, STARTS_BLOCK | flags | (slack < MOST_SLACK ? slack : MOST_SLACK),
                              memory_order_relaxed);
    }
    return start;
}

static void remove_block(const void *start)
{
    note *place = note_at((uintptr_t)start, false);
    if (place)
        atomic_store_explicit(place, 0, memory_order_relaxed);
}

static struct heddle_heap_block block_at(uintptr_t start)
{
    const note *place = note_at(start, false);
    unsigned bits = place ? atomic_load_explicit(place, memory_order_relaxed) : 0;
    if (!(bits & STARTS_BLOCK))
        return (struct heddle_heap_block){0};
    return (struct heddle_heap_block){(char *)start,
                                      NEXT(malloc_usable_size)((void *)start) - (bits & MOST_SLACK),
                                      .was_cleared = bits & WAS_CLEARED, .is_marked = bits & IS_MARKED};
}

static bool holds(struct heddle_heap_block block, const void *address)
{
    return (uintptr_t)address - (uintptr_t)block.start < block.bytes;
}

struct heddle_heap_block find_block(const void *address, const void *hint)
{
    struct heddle_heap_block block = block_at((uintptr_t)hint);
    if (holds(block, address))
        return block;
    uintptr_t start = (uintptr_t)address / STEP * STEP;
    block.start = NULL;
    for (size_t back = 0; !block.start && back < LONGEST_SEARCH; back += STEP)
        block = block_at(start - back);
    return holds(block, address) ? block : (struct heddle_heap_block){0};
}

void mark_block(const void *start)
{
    atomic_fetch_or_explicit(note_at((uintptr_t)start, false), IS_MARKED, memory_order_relaxed);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved ones
 */

/* Another library's calloc may call malloc. */
static _Thread_local bool is_clearing __attribute__((tls_model("initial-exec")));

HEDDLE_EXPORT void *calloc(size_t count, size_t item_bytes)
{
    is_clearing = true;
    void *start = NEXT(calloc)(count, item_bytes);
    is_clearing = false;
    return add_block(start, count * item_bytes, WAS_CLEARED);
}

/* With all blocks cleared, what is not zero is something that the program has put there. */
HEDDLE_EXPORT void *malloc(size_t bytes)
{
    return is_clearing ? NEXT(malloc)(bytes) : calloc(1, bytes);
}

HEDDLE_EXPORT void *realloc(void *memory, size_t bytes)
{
    remove_block(memory);
    return add_block(NEXT(realloc)(memory, bytes), bytes, 0);
}

HEDDLE_EXPORT void *aligned_alloc(size_t alignment, size_t bytes)
{
    return add_block(NEXT(aligned_alloc)(alignment, bytes), bytes, 0);
}

HEDDLE_EXPORT int posix_memalign(void **memory, size_t alignment, size_t bytes)
{
    int failure = NEXT(posix_memalign)(memory, alignment, bytes);
    if (!failure)
        add_block(*memory, bytes, 0);
    return failure;
}

HEDDLE_EXPORT void free(void *memory)
{
    remove_block(memory);
    NEXT(free)(memory);
}

/* A program that asks may use all of it. */
HEDDLE_EXPORT size_t malloc_usable_size(void *memory)
{
    note *place = note_at((uintptr_t)memory, false);
    if (place)
        atomic_fetch_and_explicit(place, ~MOST_SLACK, memory_order_relaxed);
    return NEXT(malloc_usable_size)(memory);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
