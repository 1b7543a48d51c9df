#include "openmp/table.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "abi/kernel.h"
#include "openmp/allocation.h"

enum { SPARE_BYTES_LIMIT = 64 << 20 };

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

void table_begin_transfer(struct table *table)
{
    table->transfer_count++;
    pthread_mutex_unlock(&table->lock);
}

void table_end_transfer(struct table *table)
{
    pthread_mutex_lock(&table->lock);
    table->transfer_count--;
    pthread_cond_broadcast(&table->transfer_done);
}

static void destroy(struct table *table, struct mapping *mapping)
{
    if (mapping->storage)
        heddle_memory_release(table->device, mapping->storage);
    free(mapping->attached);
    free(mapping);
}

static struct mapping *take_spare(struct table *table, int index)
{
    struct mapping *spare = table->spares[index];
    table->spare_count--;
    table->spare_bytes -= spare->storage_bytes;
    struct mapping **slot = &table->spares[index];
    memmove(slot, slot + 1, (size_t)(table->spare_count - index) * sizeof *slot);
    return spare;
}

static struct mapping *obtain_storage(struct table *table, size_t bytes, struct heddle_error *error)
{
    for (int i = table->spare_count - 1; i >= 0; i--)
        if (table->spares[i]->storage_bytes == bytes)
            return take_spare(table, i);
    char *storage = heddle_memory_allocate(table->device, bytes, error);
    if (!storage)
        return NULL;
    struct mapping *mapping = allocate_zeroed(1, sizeof *mapping);
    mapping->storage = storage;
    mapping->storage_bytes = bytes;
    return mapping;
}

/* Device code reaches a part of a struct or array through the base, so that must be as aligned as the host's.
 */
static size_t padding_before(uintptr_t base, uintptr_t begin)
{
    uintptr_t bits = base | HEDDLE_MEMORY_ALIGNMENT;
    uintptr_t base_alignment = bits & -bits;
    return begin % base_alignment;
}

struct mapping *table_allocate(struct table *table, const void *base, const void *begin, size_t bytes,
                               size_t alignment, struct heddle_error *error)
{
    size_t padding = alignment ? alignment : padding_before((uintptr_t)base, (uintptr_t)begin);
    struct mapping *mapping = obtain_storage(table, padding + bytes, error);
    if (!mapping)
        return NULL;
    if (alignment)
        padding = ((uintptr_t)begin - (uintptr_t)base - (uintptr_t)mapping->storage) % alignment;
    *mapping = (struct mapping){
        .host = {.begin = (uintptr_t)begin, .end = (uintptr_t)begin + bytes},
        .host_base = (uintptr_t)base,
        .device_begin = mapping->storage + padding,
        .kind = MAPPING_COUNTED,
        .attached = mapping->attached,
        .attached_capacity = mapping->attached_capacity,
        .storage = mapping->storage,
        .storage_bytes = mapping->storage_bytes,
    };
    return mapping;
}

void table_discard(struct table *table, struct mapping *mapping)
{
    free(mapping->parts);
    /* The checker has to see memory go. */
    if (!mapping->storage || mapping->storage_bytes > SPARE_BYTES_LIMIT ||
        heddle_device_describe(table->device)->checks) {
        destroy(table, mapping);
        return;
    }
    while (table->spare_count == TABLE_SPARE_LIMIT ||
           table->spare_bytes + mapping->storage_bytes > SPARE_BYTES_LIMIT)
        destroy(table, take_spare(table, 0));
    table->spares[table->spare_count++] = mapping;
    table->spare_bytes += mapping->storage_bytes;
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
