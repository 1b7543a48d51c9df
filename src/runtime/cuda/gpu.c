#include "runtime/cuda/gpu.h"

#include <stdlib.h>
#include <sys/param.h>
#include <utlist.h>

#include "base/log.h"
#include "runtime/cuda/reports.h"

/* Tasks and large team variables live on the heap, for which the driver's own 8 MiB are too few. */
enum { HEAP_SHARE_OF_MEMORY = 32, MOST_HEAP_BYTES = 1 << 30 };

cuda_result gpu_raise_limit(unsigned limit, size_t bytes)
{
    /* Otherwise the thread that wants less could come last. */
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    size_t present;
    cuda_result result = cuda.get_limit(&present, limit);
    if (result == DRIVER_SUCCESS && present < bytes)
        result = cuda.set_limit(limit, bytes);
    pthread_mutex_unlock(&lock);
    return result;
}

/* The driver refuses once a kernel has used the heap, which the program's own CUDA code may have done. */
static void size_heap(const struct gpu *gpu)
{
    size_t bytes = MIN(gpu->device.info.memory_bytes / HEAP_SHARE_OF_MEMORY, MOST_HEAP_BYTES);
    struct heddle_error error;
    if (!cuda_check(gpu_raise_limit(DRIVER_LIMIT_MALLOC_HEAP_SIZE, bytes), &error,
                    "device %d keeps the heap that it has", gpu->device.number))
        heddle_log("%s", error.message);
}

/* The primary context is the one that CUDA's runtime and libraries use, so pointers pass between them and us.
 */
static cuda_result push_context(struct gpu *gpu)
{
    if (gpu->context)
        return cuda.push_context(gpu->context);
    cuda_context context;
    cuda_result result = cuda.retain_context(&context, gpu->handle);
    if (result == DRIVER_SUCCESS)
        result = cuda.push_context(context);
    if (result == DRIVER_SUCCESS) {
        gpu->context = context;
        size_heap(gpu);
    }
    return result;
}

static void pop_context(void)
{
    cuda_context ours;
    cuda.pop_context(&ours);
}

static struct stream *open_stream(const struct gpu *gpu, struct heddle_error *error)
{
    struct stream *stream = calloc(1, sizeof *stream);
    if (!stream) {
        heddle_out_of_memory(error);
        return NULL;
    }
    if (cuda_check(cuda.create_stream(&stream->handle, DRIVER_STREAM_NON_BLOCKING), error,
                   "device %d cannot open a stream", gpu->device.number))
        return stream;
    free(stream);
    return NULL;
}

/* A batch enters its GPU with its first operation, and stays there. */
static _Thread_local struct {
    struct gpu *gpu;
    struct stream *stream;
} batch;

struct stream *gpu_enter(struct gpu *gpu, struct heddle_error *error)
{
    if (batch.gpu == gpu && batch.stream)
        return batch.stream;
    pthread_mutex_lock(&gpu->lock);
    cuda_result result = push_context(gpu);
    struct stream *stream = result == DRIVER_SUCCESS ? gpu->idle_streams : NULL;
    if (stream)
        gpu->idle_streams = stream->next;
    pthread_mutex_unlock(&gpu->lock);
    if (!cuda_check(result, error, "device %d (%s) cannot be used", gpu->device.number, gpu->name))
        return NULL;
    if (!stream)
        stream = open_stream(gpu, error);
    if (!stream)
        pop_context();
    if (batch.gpu == gpu)
        batch.stream = stream;
    return stream;
}

void gpu_leave(struct gpu *gpu, struct stream *stream)
{
    if (stream == batch.stream)
        return;
    pop_context();
    pthread_mutex_lock(&gpu->lock);
    LL_PREPEND(gpu->idle_streams, stream);
    pthread_mutex_unlock(&gpu->lock);
}

bool gpu_wait(struct gpu *gpu, struct stream *stream, struct heddle_error *error)
{
    const struct heddle_kernel_info *kernel = stream->kernel;
    cuda_result result = stream->is_busy ? cuda.finish_stream(stream->handle) : DRIVER_SUCCESS;
    stream->is_busy = false;
    stream->kernel = NULL;
    if (!kernel)
        return cuda_check(result, error, "device %d cannot finish a transfer", gpu->device.number);
    if (stream->output)
        report_output(stream->output, kernel->location);
    return !report_failure(stream->failure, error) &&
           cuda_check(result, error, "failed on device %d", gpu->device.number);
}

bool gpu_conclude(struct gpu *gpu, struct stream *stream, struct heddle_error *error)
{
    stream->is_busy = true;
    return stream == batch.stream || gpu_wait(gpu, stream, error);
}

void gpu_begin_batch(struct heddle_device *device)
{
    batch.gpu = gpu_of(device);
}

bool gpu_wait_for_batch(struct heddle_device *device, struct heddle_error *error)
{
    const struct heddle_kernel_info *kernel = batch.stream ? batch.stream->kernel : NULL;
    if (!batch.stream || gpu_wait(gpu_of(device), batch.stream, error))
        return true;
    return kernel &&
           heddle_fail_as(error, HEDDLE_ERROR_KERNEL, "kernel at %s %s", kernel->location, error->message);
}

void gpu_end_batch(struct heddle_device *device)
{
    struct stream *stream = batch.stream;
    batch.gpu = NULL;
    batch.stream = NULL;
    if (stream)
        gpu_leave(gpu_of(device), stream);
}
