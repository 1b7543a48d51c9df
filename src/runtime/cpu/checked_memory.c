#include "runtime/cpu/checked_memory.h"

#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "check/check.h"
#include "runtime/cpu/memory.h"

/* Only pages that are touched take memory. */
enum { OVERCOMMITMENT = 4 };

static bool obtain(struct heap *heap, const struct memory_request *request, struct extent *extent,
                   struct heddle_error *error)
{
    (void)heap;
    enum memory_use use = request->kind == HEDDLE_MEMORY_DEVICE ? USED_BY_DEVICE : USED_BY_HOST_TOO;
    uint64_t most = cpu_memory_total() * (use == USED_BY_DEVICE ? OVERCOMMITMENT : 1);
    check_lock();
    if (request->is_zeroed || request->bytes <= most)
        extent->start = check_allocate(request->device->number, request->bytes,
                                       request->is_zeroed ? USED_FOR_VARIABLES : use);
    check_unlock();
    extent->range.begin = (uintptr_t)extent->start;
    extent->range.end = extent->range.begin + MAX(request->bytes, 1);
    return extent->start || heddle_fail_as(error, HEDDLE_ERROR_DEVICE_MEMORY,
                                           "the checker has no room for so much. Use less data at a time.");
}

/* The checker reports it if that is no allocation. */
static void release(void *memory)
{
    check_lock();
    check_release(memory);
    check_unlock();
}

static void give_back(struct heap *heap, const struct extent *extent)
{
    (void)heap;
    release(extent->start);
}

static bool copy(struct heddle_device *device, void *destination, const void *source, size_t bytes,
                 struct heddle_error *error)
{
    (void)device, (void)error;
    check_lock();
    check_transfer(destination, source, bytes);
    check_unlock();
    return true;
}

static void fill(void *destination, unsigned char value, size_t bytes)
{
    unsigned char part[BUFSIZ];
    memset(part, value, sizeof part);
    for (size_t done = 0; done < bytes; done += sizeof part)
        copy(NULL, (char *)destination + done, part, MIN(sizeof part, bytes - done), NULL);
}

static void describe(struct heddle_device *device, const struct heddle_memory_note *note)
{
    (void)device;
    check_lock();
    check_describe(note);
    check_unlock();
}

struct heap *use_checked_memory(struct device_operations *operations)
{
    static const struct memory_source source = {obtain, give_back, .forbids_reuse = true};
    static struct heap heap = {.source = &source};
    operations->release_stray = release;
    operations->copy = copy;
    operations->fill = fill;
    operations->describe = describe;
    return &heap;
}
