#include "openmp/mapping.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "openmp/allocation.h"
#include "openmp/report.h"

void transfer(struct heddle_device *device, enum direction direction, void *on_device, void *on_host,
              size_t bytes)
{
    struct heddle_error error;
    bool copied = direction == TO_DEVICE ? heddle_memory_write(device, on_device, on_host, bytes, &error)
                                         : heddle_memory_read(device, on_host, on_device, bytes, &error);
    if (!copied)
        heddle_die("%s", error.message);
}

static void insert_attached(struct mapping *mapping, uintptr_t begin, uintptr_t end)
{
    struct range_node *node = allocate_zeroed(1, sizeof *node);
    *node = (struct range_node){.begin = begin, .end = end};
    range_tree_insert(&mapping->attached, node);
}

static void record_attached(struct mapping *mapping, uintptr_t begin)
{
    uintptr_t end = begin + sizeof(void *);
    for (struct range_node *next;
         (next = range_tree_at_or_above(mapping->attached, begin - 1)) && next->begin <= end;) {
        if (next->begin <= begin && next->end >= end)
            return;
        begin = MIN(begin, next->begin);
        end = MAX(end, next->end);
        range_tree_remove(&mapping->attached, next);
        free(next);
    }
    insert_attached(mapping, begin, end);
}

static void name_transfers(const struct mapping *mapping)
{
    if (heddle_is_profiling())
        heddle_profile_purpose(NULL, name_storage(mapping->name).text);
}

void mapping_attach(struct heddle_device *device, struct mapping *mapping, const void *pointer, char **value)
{
    record_attached(mapping, (uintptr_t)pointer);
    name_transfers(mapping);
    transfer(device, TO_DEVICE, mapping_translate(mapping, pointer), (void *)value, sizeof *value);
    for (const struct mirror *mirror = mapping->mirrors; mirror; mirror = mirror->next)
        transfer(device, TO_DEVICE, mirror->on_device, (void *)value, sizeof *value);
}

void mapping_detach(struct mapping *mapping, uintptr_t begin, uintptr_t end)
{
    for (struct range_node *next;
         (next = range_tree_at_or_above(mapping->attached, begin)) && next->begin < end;) {
        range_tree_remove(&mapping->attached, next);
        if (next->begin < begin)
            insert_attached(mapping, next->begin, begin);
        if (next->end > end)
            insert_attached(mapping, end, next->end);
        free(next);
    }
}

void mapping_copy(struct heddle_device *device, const struct mapping *mapping, enum direction direction,
                  char *host, size_t bytes)
{
    name_transfers(mapping);
    uintptr_t position = MAX((uintptr_t)host, mapping->host.begin);
    uintptr_t end = MIN((uintptr_t)host + bytes, mapping->host.end);
    while (position < end) {
        const struct range_node *next = range_tree_at_or_above(mapping->attached, position);
        uintptr_t gap = next ? MIN(next->begin, end) : end;
        if (position < gap) {
            char *piece = host + (position - (uintptr_t)host);
            transfer(device, direction, mapping_translate(mapping, piece), piece, gap - position);
        }
        position = next ? next->end : end;
    }
}
