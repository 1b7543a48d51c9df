#include "cudart/library_calls.h"

#include <string.h>

#include "cudart/allocations.h"
#include "cudart/streams.h"
#include "runtime/checking.h"

/* To a graph it is a host function. */
struct library_call {
    struct host_call host;
    heddle_library_function *function;
    struct heddle_device *device;
    max_align_t data[];
};

static void call_library(void *argument)
{
    const struct library_call *call = argument;
    call->function(call->data, call->device);
}

static void run_call(struct work *work, struct device *device)
{
    (void)device;
    call_library(work);
}

cudaError_t heddle_cuda_enqueue(cudaStream_t stream, heddle_library_function *function, const void *data,
                                size_t bytes, bool waits)
{
    TRY(enter_stream(stream, &stream));
    struct library_call *call = malloc(sizeof *call + bytes);
    REQUIRE_MEMORY(call);
    *call = (struct library_call){{{run_call, .type = cudaGraphNodeTypeHost, .start = HEDDLE_START_SOON},
                                   call_library,
                                   .argument = call},
                                  function,
                                  stream->device->core};
    memcpy(call->data, data, bytes);
    return waits ? submit_and_wait(stream, &call->host.work) : submit(stream, &call->host.work, NULL, NULL);
}

void heddle_cuda_note(struct heddle_device *device, const void *start, size_t bytes, bool is_written)
{
    if (heddle_device_describe(device)->checks && heddle_memory_find(start, &(struct heddle_allocation){0}))
        heddle_check_access(start, bytes, is_written);
}

bool heddle_cuda_holds(const void *start, size_t bytes)
{
    struct allocation allocation = find_allocation(start);
    return allocation.type &&
           fits_within((size_t)((const char *)start - allocation.begin), bytes, allocation.bytes);
}
