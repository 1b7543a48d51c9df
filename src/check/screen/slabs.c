#include "check/screen/slabs.h"

#include <pthread.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <utlist.h>

#include "check/allocation.h"

enum { SLAB_BYTES = 4 << 20, SLAB_ALIGNMENT = 64 };

struct tag_slab {
    struct tag_slab *next;
    size_t used;
};

/* Only a launch takes it, and a fork waits for those. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct tag_slab *spares;

static struct tag_slab *take_slab(bool is_first)
{
    pthread_mutex_lock(&lock);
    struct tag_slab *slab = spares;
    spares = slab ? slab->next : NULL;
    pthread_mutex_unlock(&lock);
    if (slab)
        return slab;
    slab = reserve_addresses(SLAB_BYTES);
    if (!slab)
        out_of_memory();
    if (!is_first)
        madvise(slab, SLAB_BYTES, MADV_HUGEPAGE);
    return slab;
}

void *take_from_slab(struct tag_slab **slabs, size_t bytes)
{
    bytes = roundup(bytes, SLAB_ALIGNMENT);
    if (!*slabs || (*slabs)->used + bytes > SLAB_BYTES) {
        struct tag_slab *slab = take_slab(!*slabs);
        *slab = (struct tag_slab){*slabs, SLAB_ALIGNMENT};
        *slabs = slab;
    }
    (*slabs)->used += bytes;
    return (char *)*slabs + (*slabs)->used - bytes;
}

void give_back_slabs(struct tag_slab **slabs)
{
    LL_CONCAT(*slabs, spares);
    spares = *slabs;
    *slabs = NULL;
}

void free_spare_slabs(void)
{
    for (struct tag_slab *slab; (slab = spares);) {
        spares = slab->next;
        munmap(slab, SLAB_BYTES);
    }
}
