/* The memory of any device, and transfers to and from it. */
#include "base/clock.h"
#include "base/log.h"
#include "runtime/device.h"
#include "runtime/profile.h"

void *device_allocate(struct memory_request request, struct heddle_error *error)
{
    void *memory = heap_allocate(request.device->heap, request, error);
    if (!memory)
        heddle_fail_as(error, error->code, "device %d cannot allocate %zu bytes; %s", request.device->number,
                       request.bytes, error->message);
    return memory;
}

void *heddle_memory_allocate(struct heddle_device *device, size_t bytes, struct heddle_error *error)
{
    return device_allocate((struct memory_request){device, .bytes = bytes}, error);
}

void *heddle_memory_allocate_common(struct heddle_device *device, enum heddle_memory_kind kind, size_t bytes,
                                    struct heddle_error *error)
{
    return device_allocate((struct memory_request){device, bytes, .kind = kind}, error);
}

void *heddle_memory_allocate_packed(struct heddle_device *device, size_t bytes, size_t alignment,
                                    struct heddle_error *error)
{
    return device_allocate((struct memory_request){device, bytes, .packed_alignment = alignment}, error);
}

void heddle_memory_release(struct heddle_device *device, void *memory)
{
    if (!memory || heap_release(memory))
        return;
    if (device->operations->release_stray)
        device->operations->release_stray(memory);
    else
        heddle_log("device %d ignores the release of %p, which is not allocated", device->number, memory);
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

void heddle_memory_fill(struct heddle_device *device, void *destination, unsigned char value, size_t bytes)
{
    uint64_t began = is_profiling ? nanoseconds_now() : 0;
    device->operations->fill(destination, value, bytes);
    if (is_profiling)
        profile_transfer(device, "filled", NULL, bytes, began);
}

void heddle_memory_describe(struct heddle_device *device, const struct heddle_memory_note *note)
{
    if (device->operations->describe)
        device->operations->describe(device, note);
}

/* A profile times each operation by itself. */
bool heddle_batch_begin(struct heddle_device *device)
{
    if (!device->operations->begin_batch || is_profiling)
        return false;
    device->operations->begin_batch(device);
    return true;
}

bool heddle_batch_wait(struct heddle_device *device, struct heddle_error *error)
{
    return device->operations->wait_for_batch(device, error);
}

void heddle_batch_end(struct heddle_device *device)
{
    device->operations->end_batch(device);
}
