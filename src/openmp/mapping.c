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

/* The index of the first attached pointer that starts at or after `address`. */
static size_t first_attached_from(const struct mapping *mapping, uintptr_t address)
{
    size_t low = 0;
    size_t high = mapping->attached_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (mapping->attached[middle] < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void record_attached(struct mapping *mapping, uintptr_t pointer)
{
    size_t index = first_attached_from(mapping, pointer);
    if (index < mapping->attached_count && mapping->attached[index] == pointer)
        return;
    if (mapping->attached_count == mapping->attached_capacity) {
        mapping->attached_capacity = 2 * mapping->attached_capacity + 4;
        mapping->attached =
            allocated(reallocarray(mapping->attached, mapping->attached_capacity, sizeof(uintptr_t)));
    }
    uintptr_t *slot = &mapping->attached[index];
    memmove(slot + 1, slot, (mapping->attached_count++ - index) * sizeof *slot);
    *slot = pointer;
}

static void name_transfers(const struct mapping *mapping)
{
    if (heddle_is_profiling())
        heddle_profile_purpose(NULL, name_storage(mapping->name).text);
}

void mapping_attach(struct heddle_device *device, struct mapping *mapping, const void *pointer, void *value)
{
    record_attached(mapping, (uintptr_t)pointer);
    name_transfers(mapping);
    transfer(device, TO_DEVICE, mapping_translate(mapping, pointer), (void *)&value, sizeof value);
    for (const struct mirror *mirror = mapping->mirrors; mirror; mirror = mirror->next)
        transfer(device, TO_DEVICE, mirror->on_device, (void *)&value, sizeof value);
}

void mapping_detach(struct mapping *mapping, uintptr_t begin, uintptr_t end)
{
    size_t first = first_attached_from(mapping, begin), last = first_attached_from(mapping, end);
    if (first == last)
        return;
    memmove(mapping->attached + first, mapping->attached + last,
            (mapping->attached_count - last) * sizeof(uintptr_t));
    mapping->attached_count -= last - first;
}

void mapping_copy(struct heddle_device *device, const struct mapping *mapping, enum direction direction,
                  char *host, size_t bytes)
{
    name_transfers(mapping);
    uintptr_t position = MAX((uintptr_t)host, mapping->host.begin);
    uintptr_t end = MIN((uintptr_t)host + bytes, mapping->host.end);
    for (size_t next = first_attached_from(mapping, position - (sizeof(void *) - 1)); position < end;
         next++) {
        uintptr_t gap = next < mapping->attached_count ? MIN(mapping->attached[next], end) : end;
        if (position < gap) {
            char *piece = host + (position - (uintptr_t)host);
            transfer(device, direction, mapping_translate(mapping, piece), piece, gap - position);
        }
        position = gap + sizeof(void *);
    }
}
