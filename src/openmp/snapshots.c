#include "openmp/snapshots.h"

#include <string.h>
#include <sys/param.h>

#include "abi/kernel.h"
#include "openmp/allocation.h"

/* The device's copy will be as aligned as this one. */
HEDDLE_EXPORT void *__heddle_snapshot(const void *variable, uint64_t bytes)
{
    void *copy = aligned_alloc(HEDDLE_MEMORY_ALIGNMENT, roundup(MAX(bytes, 1), HEDDLE_MEMORY_ALIGNMENT));
    return memcpy(allocated(copy), variable, bytes);
}

static void use(const struct directive *directive, const struct item *snapshot)
{
    for_each_item (item, directive) {
        size_t offset = (uintptr_t)item->pointer - (uintptr_t)snapshot->base;
        if (item->role == ITEM_PRIVATE && item->begin == snapshot->base)
            item->base = item->begin = snapshot->begin;
        else if (item->kind == HEDDLE_ITEM_ALIGNMENT && item->base == snapshot->base)
            item->base = snapshot->begin;
        else if (item->pointer && offset < snapshot->bytes && item->role != ITEM_ATTACHMENT)
            item->pointer = snapshot->begin + offset;
    }
}

void snapshots_use(struct directive *directive)
{
    for_each_item (item, directive) {
        if (item->kind == HEDDLE_ITEM_SNAPSHOT)
            use(directive, item);
    }
}

void snapshots_free(const struct map_clauses *clauses)
{
    for (int32_t i = 0; i < clauses->count; i++)
        if (directive_decode(&(int64_t){clauses->sizes[i]}) == HEDDLE_ITEM_SNAPSHOT)
            free(clauses->begins[i]);
}
