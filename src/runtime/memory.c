/* The memory of any device, and transfers to and from it. */
#include "base/clock.h"
#include "runtime/device.h"
#include "runtime/profile.h"

void *heddle_memory_allocate(struct heddle_device *device, size_t bytes, struct heddle_error *error)
{
    return device->operations->allocate(device, bytes, false, error);
}

void *heddle_memory_allocate_common(struct heddle_device *device, enum heddle_memory_kind kind, size_t bytes,
                                    struct heddle_error *error)
{
    return device->operations->allocate_common
               ? device->operations->allocate_common(device, kind, bytes, error)
               : heddle_memory_allocate(device, bytes, error);
}

void heddle_memory_release(struct heddle_device *device, void *memory)
{
    if (memory)
        device->operations->release(device, memory);
}

/* `host` is the end that is on the host, or null. */
static bool transfer(struct heddle_device *device, void *destination, const void *source, size_t bytes,
                     const char *direction, const void *host, struct heddle_error *error)
{
    if (bytes == 0)
        return true;
    if (!destination || !source)
        return heddle_fail(error, "%zu bytes cannot be copied %s a null pointer. Allocate the data first.",
                           bytes, source ? "to" : "from");
    uint64_t began = is_profiling ? nanoseconds_now() : 0;
    if (!device->operations->copy(device, destination, source, bytes, error))
        return false;
    if (is_profiling)
        profile_transfer(device, direction, host, bytes, began);
    return true;
}

bool heddle_memory_write(struct heddle_device *device, void *destination, const void *source, size_t bytes,
                         struct heddle_error *error)
{
    return transfer(device, destination, source, bytes, "to device", source, error);
}

bool heddle_memory_read(struct heddle_device *device, void *destination, const void *source, size_t bytes,
                        struct heddle_error *error)
{
    return transfer(device, destination, source, bytes, "to host", destination, error);
}

bool heddle_memory_copy(struct heddle_device *device, void *destination, const void *source, size_t bytes,
                        struct heddle_error *error)
{
    return transfer(device, destination, source, bytes, "on device", NULL, error);
}

void heddle_memory_describe(struct heddle_device *device, const struct heddle_memory_note *note)
{
    if (device->operations->describe)
        device->operations->describe(device, note);
}
