#include "runtime/cpu/stacks.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    TRIPWIRE_BYTES = 4096,
    GAP_BYTES = 64 << 10, /* a multiple of any size of page */
    MAX_SLAB_STACKS = 64,
    /* Tops at one offset in their pages would share a few cache sets. */
    STAGGER_STEP = 192,
    STAGGER_POSITIONS = 16,
    /* A guard costs two of the 65,530 mappings that Linux allows a process, and a grid may need far more
     * stacks than that. Past this many, only each slab's lowest stack has one. */
    GUARD_BUDGET = 12000,
};

/* One mapping, in which each stack has a gap below it. */
struct slab {
    struct slab *next;
    char *start;
    size_t bytes;
    int guards;
    struct stack stacks[];
};

static atomic_int guards_in_process;

static bool add_guard(struct slab *slab, char *gap)
{
    bool affordable = atomic_load_explicit(&guards_in_process, memory_order_relaxed) < GUARD_BUDGET;
    if ((gap != slab->start && !affordable) || mprotect(gap, GAP_BYTES, PROT_NONE) != 0)
        return false;
    atomic_fetch_add_explicit(&guards_in_process, 1, memory_order_relaxed);
    slab->guards++;
    return true;
}

static bool add_slab(struct stacks *stacks)
{
    size_t count = MIN(MAX(stacks->count, 1), MAX_SLAB_STACKS);
    size_t stride =
        GAP_BYTES + roundup(stacks->stack_bytes + STAGGER_POSITIONS * STAGGER_STEP, (size_t)getpagesize());
    struct slab *slab = calloc(1, sizeof *slab + count * sizeof *slab->stacks);
    if (!slab)
        return false;
    slab->bytes = count * stride;
    slab->start = mmap(NULL, slab->bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (slab->start == MAP_FAILED) {
        free(slab);
        return false;
    }
    madvise(slab->start, slab->bytes, MADV_NOHUGEPAGE);

    for (size_t i = 0; i < count; i++) {
        char *gap = slab->start + i * stride;
        slab->stacks[i] = (struct stack){
            .top = gap + stride - stacks->count++ % STAGGER_POSITIONS * STAGGER_STEP,
            .tripwire = add_guard(slab, gap) ? NULL : gap + GAP_BYTES - TRIPWIRE_BYTES,
            .next_free = stacks->free,
        };
        stacks->free = &slab->stacks[i];
    }
    slab->next = stacks->slabs;
    stacks->slabs = slab;
    return true;
}

void stacks_clear(struct stacks *stacks)
{
    for (struct slab *slab = stacks->slabs, *next; slab; slab = next) {
        next = slab->next;
        munmap(slab->start, slab->bytes);
        atomic_fetch_sub_explicit(&guards_in_process, slab->guards, memory_order_relaxed);
        free(slab);
    }
    *stacks = (struct stacks){0};
}

void stacks_require(struct stacks *stacks, size_t stack_bytes)
{
    if (stack_bytes <= stacks->stack_bytes)
        return;
    stacks_clear(stacks);
    /* Rounded, so that kernels of much the same needs do not each map anew. */
    stacks->stack_bytes = roundup(stack_bytes, GAP_BYTES);
}

bool stacks_hold(const struct stacks *stacks, const void *address)
{
    for (const struct slab *slab = stacks->slabs; slab; slab = slab->next)
        if ((size_t)((const char *)address - slab->start) < slab->bytes)
            return true;
    return false;
}

struct stack *stacks_take(struct stacks *stacks)
{
    if (!stacks->free && !add_slab(stacks))
        return NULL;
    struct stack *stack = stacks->free;
    stacks->free = stack->next_free;
    return stack;
}

bool stacks_give_back(struct stacks *stacks, struct stack *stack)
{
    static const char untouched[TRIPWIRE_BYTES];
    stack->next_free = stacks->free;
    stacks->free = stack;
    return !stack->tripwire || memcmp(stack->tripwire, untouched, TRIPWIRE_BYTES) == 0;
}
