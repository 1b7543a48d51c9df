#include "runtime/cuda/memory.h"

#include <sys/param.h>

#include "abi/kernel.h"
#include "base/log.h"
#include "runtime/cuda/gpu.h"

enum { SPARE_SHARE_OF_MEMORY = 16 };

static struct gpu *owner_of(struct heap *heap)
{
    return (struct gpu *)((char *)heap - offsetof(struct gpu, heap));
}

static cuda_result ask_driver(struct extent *extent)
{
    size_t bytes = extent->reserved_bytes;
    if (extent->kind == HEDDLE_MEMORY_PINNED)
        return cuda.allocate_pinned(&extent->start, bytes,
                                    DRIVER_MEMHOSTALLOC_PORTABLE | DRIVER_MEMHOSTALLOC_DEVICEMAP);
    cuda_address address = 0;
    cuda_result result = extent->kind == HEDDLE_MEMORY_MANAGED
                             ? cuda.allocate_managed(&address, bytes, DRIVER_MEM_ATTACH_GLOBAL)
                             : cuda.allocate(&address, bytes);
    extent->start = (void *)(uintptr_t)address;
    return result;
}

/* A failure here has no one to go to, and shows again in the GPU's next operation. */
static void give_back(struct heap *heap, const struct extent *extent)
{
    struct gpu *gpu = owner_of(heap);
    struct heddle_error error;
    struct stream *stream = gpu_enter(gpu, &error);
    if (!stream || !cuda_check(extent->kind == HEDDLE_MEMORY_PINNED ? cuda.release_pinned(extent->start)
                                                                    : cuda.release((uintptr_t)extent->start),
                               &error, "device %d cannot release %p", gpu->device.number, extent->start))
        heddle_log("%s", error.message);
    if (stream)
        gpu_leave(gpu, stream);
}

static bool clear(struct gpu *gpu, struct stream *stream, const struct extent *extent,
                  struct heddle_error *error)
{
    return cuda_check(cuda.fill((uintptr_t)extent->start, 0, extent->reserved_bytes, stream->handle), error,
                      "they cannot be cleared") &&
           gpu_conclude(gpu, stream, error);
}

static bool obtain(struct heap *heap, const struct memory_request *request, struct extent *extent,
                   struct heddle_error *error)
{
    struct gpu *gpu = owner_of(heap);
    struct stream *stream = gpu_enter(gpu, error);
    if (!stream)
        return false;
    size_t asked = request->bytes;
    extent->reserved_bytes = asked > PTRDIFF_MAX ? asked : roundup(MAX(asked, 1), HEDDLE_MEMORY_ALIGNMENT);
    bool is_given = cuda_check(ask_driver(extent), error, "the driver refuses");
    bool is_ready = is_given && (!request->is_zeroed || clear(gpu, stream, extent, error));
    gpu_leave(gpu, stream);
    if (!is_given)
        error->code = HEDDLE_ERROR_DEVICE_MEMORY;
    else if (!is_ready)
        give_back(heap, extent);
    extent->range.begin = (uintptr_t)extent->start;
    extent->range.end = extent->range.begin + extent->reserved_bytes;
    return is_ready;
}

void gpu_open_heap(struct heddle_device *device)
{
    static const struct memory_source driver = {.obtain = obtain, .give_back = give_back};
    device->heap = &gpu_of(device)->heap;
    *device->heap =
        (struct heap){&driver, .most_spare_bytes = device->info.memory_bytes / SPARE_SHARE_OF_MEMORY};
}

bool gpu_copy(struct heddle_device *device, void *destination, const void *source, size_t bytes,
              struct heddle_error *error)
{
    struct gpu *gpu = gpu_of(device);
    struct stream *stream = gpu_enter(gpu, error);
    if (!stream)
        return false;
    cuda_result result = cuda.copy((uintptr_t)destination, (uintptr_t)source, bytes, stream->handle);
    /* The driver refuses a copy if the kernel before it has failed, which is then the news. */
    bool is_copied = (result == DRIVER_SUCCESS || !stream->kernel || gpu_wait_for_batch(device, error)) &&
                     cuda_check(result, error, "device %d cannot copy %zu bytes from %p to %p",
                                device->number, bytes, source, destination) &&
                     gpu_conclude(gpu, stream, error);
    gpu_leave(gpu, stream);
    return is_copied;
}
