/* Functions of the host that run as commands. */
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

#include "opencl/buffer.h"
#include "opencl/platform.h"
#include "runtime/checking.h"

/* After the arguments come the buffers. */
struct native_call {
    struct work work;
    void (*function)(void *);
    bool has_arguments;
    alignas(max_align_t) char arguments[];
};

static bool run_call(struct work *work, struct heddle_error *error)
{
    (void)error;
    struct native_call *call = (struct native_call *)work;
    for (size_t i = 0; i < work->object_count; i++) {
        cl_mem buffer = work->objects[i];
        if (buffer)
            heddle_check_access(buffer->memory, buffer->bytes, !(buffer->flags & CL_MEM_READ_ONLY));
    }
    call->function(call->has_arguments ? call->arguments : NULL);
    return true;
}

cl_int clEnqueueNativeKernel(cl_command_queue queue, void (*function)(void *), void *arguments, size_t bytes,
                             cl_uint count, const cl_mem *buffers, const void **places, cl_uint wait_count,
                             const cl_event *wait_list, cl_event *event)
{
    struct submission submission = {queue, CL_COMMAND_NATIVE_KERNEL, wait_count, wait_list, event, false};
    TRY(check_submission(&submission));
    REQUIRE_CPU("native kernels");
    REQUIRE(function && !arguments == !bytes && bytes <= largest_buffer() && !count == !buffers &&
                !count == !places,
            CL_INVALID_VALUE, "the function is null, or a list and its length disagree.");
    for (cl_uint i = 0; i < count; i++) {
        if (buffers[i])
            TRY(check_buffer(queue, buffers[i], 0));
        REQUIRE(fits_within((uintptr_t)places[i] - (uintptr_t)arguments, sizeof(void *), bytes),
                CL_INVALID_VALUE, "the place of buffer %u is not among the arguments.", i);
    }
    size_t room = __builtin_align_up(bytes, sizeof(void *));
    struct native_call *call = malloc(sizeof *call + room + count * sizeof(void *));
    REQUIRE_MEMORY(call);
    *call = (struct native_call){
        {run_call, (void **)(call->arguments + room), count, .is_kernel = true}, function, arguments != NULL};
    if (arguments)
        memcpy(call->arguments, arguments, bytes);
    for (cl_uint i = 0; i < count; i++) {
        const char *memory = buffers[i] ? buffers[i]->memory : NULL;
        call->work.objects[i] = buffers[i];
        memcpy(call->arguments + ((uintptr_t)places[i] - (uintptr_t)arguments), (const void *)&memory,
               sizeof memory);
    }
    return submit(&submission, &call->work);
}
