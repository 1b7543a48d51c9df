#include "openmp/table.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "abi/kernel.h"
#include "openmp/allocation.h"

/* Beyond this many, small mappings go without the margins and the alignment that a GPU would give them. */
enum { ROOMY_MAPPINGS = 1 << 14, LEAST_ALIGNMENT = 16 };

void table_initialize(struct table *table, struct heddle_device *device)
{
    *table = (struct table){
        .device = device,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .transfer_done = PTHREAD_COND_INITIALIZER,
    };
}

static struct mapping *at_or_above(const struct table *table, uintptr_t address)
{
    return (struct mapping *)range_tree_at_or_above(table->root, address);
}

struct mapping *table_find(const struct table *table, const void *begin, size_t bytes)
{
    struct mapping *mapping = at_or_above(table, (uintptr_t)begin);
    return mapping && mapping->host.begin < (uintptr_t)begin + bytes ? mapping : NULL;
}

struct mapping *table_find_pointee(const struct table *table, const void *pointer)
{
    struct mapping *mapping = at_or_above(table, (uintptr_t)pointer);
    if (mapping && MIN(mapping->host.begin, mapping->host_base) <= (uintptr_t)pointer)
        return mapping;
    /* A section with a negative start may lie wholly below its base. */
    mapping = (struct mapping *)range_tree_below(table->root, (uintptr_t)pointer);
    return mapping && mapping->host_base >= (uintptr_t)pointer ? mapping : NULL;
}

struct mapping *table_find_ending_at(const struct table *table, const void *pointer)
{
    return pointer ? table_find(table, (const char *)pointer - 1, 1) : NULL;
}

struct mapping *table_find_settled(struct table *table, const void *begin, size_t bytes)
{
    struct mapping *mapping = NULL;
    while ((mapping = table_find(table, begin, bytes)) && mapping->in_transfer)
        pthread_cond_wait(&table->transfer_done, &table->lock);
    return mapping;
}

struct mapping *table_next(const struct table *table, const struct mapping *mapping)
{
    return at_or_above(table, mapping ? mapping->host.end : 0);
}

/* Up to HEDDLE_MEMORY_ALIGNMENT. */
static size_t alignment_of(const void *address)
{
    uintptr_t bits = (uintptr_t)address | HEDDLE_MEMORY_ALIGNMENT;
    return bits & -bits;
}

/* Device code reaches the storage through the base, so that is as aligned as the host's. Where room is dear,
 * it is enough for a section of an array that each address in it is. */
static size_t alignment_to_keep(struct host_storage host, bool is_packed)
{
    size_t most = alignment_of(host.base), alignment = MAX(alignment_of(host.begin), LEAST_ALIGNMENT);
    while (alignment < MIN(host.bytes, most))
        alignment *= 2;
    return is_packed && !host.is_for_members ? MIN(alignment, most) : most;
}

struct mapping *table_allocate(struct table *table, struct host_storage host, struct heddle_error *error)
{
    bool is_packed = table->allocation_count >= ROOMY_MAPPINGS && !host.alignment;
    size_t alignment = alignment_to_keep(host, is_packed);
    size_t padding = host.alignment ? host.alignment : (uintptr_t)host.begin % alignment;
    char *storage = is_packed
                        ? heddle_memory_allocate_packed(table->device, padding + host.bytes, alignment, error)
                        : heddle_memory_allocate(table->device, padding + host.bytes, error);
    if (!storage)
        return NULL;
    if (host.alignment)
        padding = ((uintptr_t)host.begin - (uintptr_t)host.base - (uintptr_t)storage) % host.alignment;
    struct mapping *mapping = allocated(malloc(sizeof *mapping));
    *mapping = (struct mapping){
        .host = {.begin = (uintptr_t)host.begin, .end = (uintptr_t)host.begin + host.bytes},
        .host_base = (uintptr_t)host.base,
        .device_begin = storage + padding,
        .kind = MAPPING_COUNTED,
    };
    table->allocation_count++;
    return mapping;
}

void table_discard(struct table *table, struct mapping *mapping)
{
    struct heddle_allocation storage;
    if (mapping->kind == MAPPING_COUNTED && heddle_memory_find(mapping->device_begin, &storage)) {
        heddle_memory_release(table->device, storage.begin);
        table->allocation_count--;
    }
    mapping_detach(mapping, 0, UINTPTR_MAX);
    free(mapping->parts);
    free(mapping);
}

void table_insert(struct table *table, struct mapping *mapping)
{
    range_tree_insert(&table->root, &mapping->host);
}

struct mapping *table_insert_fixed(struct table *table, enum mapping_kind kind, const void *begin,
                                   size_t bytes, void *device_begin)
{
    struct mapping *mapping = allocate_zeroed(1, sizeof *mapping);
    mapping->host.begin = (uintptr_t)begin;
    mapping->host.end = (uintptr_t)begin + bytes;
    mapping->host_base = (uintptr_t)begin;
    mapping->device_begin = device_begin;
    mapping->kind = kind;
    table_insert(table, mapping);
    return mapping;
}

void table_remove(struct table *table, struct mapping *mapping)
{
    range_tree_remove(&table->root, &mapping->host);
    table_discard(table, mapping);
}

void table_forget_names(struct table *table, const void *begin, const void *end)
{
    struct mapping *mapping = NULL;
    while ((mapping = table_next(table, mapping))) {
        if ((uintptr_t)mapping->name < (uintptr_t)begin || (uintptr_t)mapping->name >= (uintptr_t)end)
            continue;
        if (!mapping->in_transfer) {
            mapping->name = NULL;
            continue;
        }
        /* The thread that copies may be reading the name. Meanwhile any mapping may go. */
        pthread_cond_wait(&table->transfer_done, &table->lock);
        mapping = NULL;
    }
}
