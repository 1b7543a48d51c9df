/* cl_khr_command_buffer. A buffer has a queue of its own that only records, and its commands run in that
 * order. The extension is provisional, and headers differ on its functions, so these have names of their own.
 */
#include "opencl/command_buffer.h"

#include <stdlib.h>

#include "opencl/platform.h"
#include "opencl/submission.h"

/* Newer than the oldest headers that Heddle builds with. */
enum { COMMAND_BUFFER_CONTEXT = 0x1299 };

struct _cl_command_buffer_khr {
    struct object object;
    cl_command_queue queue, recorder;
    struct properties properties;
    struct recording recording;
    atomic_bool is_final;
};

#define REQUIRE_COMMAND_BUFFER(handle) \
    REQUIRE_OBJECT(handle, KIND_COMMAND_BUFFER, CL_INVALID_COMMAND_BUFFER_KHR, "command buffer")

static void destroy_buffer(void *object)
{
    cl_command_buffer_khr buffer = object;
    recording_free(&buffer->recording);
    free(buffer->properties.list);
    release(buffer->recorder);
    release(buffer->queue);
}

static void destroy_recorder(void *object)
{
    (void)object;
}

static cl_int create(cl_uint count, const cl_command_queue *queues, const cl_properties *list,
                     cl_command_buffer_khr *result)
{
    REQUIRE(count == 1 && queues, CL_INVALID_VALUE, "a command buffer has one queue.");
    REQUIRE_QUEUE(*queues);
    for (const cl_properties *pair = list; pair && *pair; pair += 2)
        REQUIRE(*pair == CL_COMMAND_BUFFER_FLAGS_KHR && pair == list && !pair[1], CL_INVALID_VALUE,
                "a command buffer takes only CL_COMMAND_BUFFER_FLAGS_KHR, once and with no flags.");
    cl_command_buffer_khr buffer = *result =
        object_create(KIND_COMMAND_BUFFER, sizeof *buffer, destroy_buffer);
    REQUIRE_MEMORY(buffer);
    buffer->queue = retain(*queues);
    buffer->recorder = object_create(KIND_QUEUE, sizeof *buffer->recorder, destroy_recorder);
    if (!buffer->recorder || copy_properties(&buffer->properties, list) != CL_SUCCESS) {
        release(buffer);
        return REFUSAL(CL_OUT_OF_HOST_MEMORY, "the host has run out of memory.");
    }
    buffer->recorder->context = buffer->queue->context;
    buffer->recorder->device = buffer->queue->device;
    buffer->recorder->recording = &buffer->recording;
    return CL_SUCCESS;
}

static cl_command_buffer_khr create_buffer(cl_uint count, const cl_command_queue *queues,
                                           const cl_properties *list, cl_int *status_place)
{
    cl_command_buffer_khr buffer = NULL;
    cl_int status = create(count, queues, list, &buffer);
    return deliver(buffer, status, status_place);
}

static cl_int retain_buffer(cl_command_buffer_khr buffer)
{
    REQUIRE_COMMAND_BUFFER(buffer);
    retain(buffer);
    return CL_SUCCESS;
}

static cl_int release_buffer(cl_command_buffer_khr buffer)
{
    REQUIRE_COMMAND_BUFFER(buffer);
    release(buffer);
    return CL_SUCCESS;
}

static cl_int finalize(cl_command_buffer_khr buffer)
{
    REQUIRE_COMMAND_BUFFER(buffer);
    REQUIRE(!atomic_exchange(&buffer->is_final, true), CL_INVALID_OPERATION,
            "the command buffer is final already.");
    return CL_SUCCESS;
}

static cl_int describe(cl_command_buffer_khr buffer, cl_command_buffer_info_khr name, size_t room,
                       void *value, size_t *bytes)
{
    REQUIRE_COMMAND_BUFFER(buffer);
    struct question question = {room, value, bytes};
    switch (name) {
    case CL_COMMAND_BUFFER_NUM_QUEUES_KHR:
        return ANSWER(question, cl_uint, 1);
    case CL_COMMAND_BUFFER_QUEUES_KHR:
        return ANSWER(question, cl_command_queue, buffer->queue);
    case CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR:
        return ANSWER(question, cl_uint, count_references(buffer));
    case CL_COMMAND_BUFFER_STATE_KHR:
        return ANSWER(question, cl_uint,
                      buffer->is_final ? CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR
                                       : CL_COMMAND_BUFFER_STATE_RECORDING_KHR);
    case CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR:
        return answer(question, buffer->properties.list, buffer->properties.bytes);
    case COMMAND_BUFFER_CONTEXT:
        return ANSWER(question, cl_context, buffer->queue->context);
    default:
        return refuse_question(name);
    }
}

struct replay {
    struct work work;
    void *buffer;
};

static bool run_replay(struct work *work, struct heddle_error *error)
{
    const struct recording *recording = &((cl_command_buffer_khr)((struct replay *)work)->buffer)->recording;
    for (cl_uint i = 0; i < recording->count; i++)
        if (recording->works[i] && !recording->works[i]->run(recording->works[i], error))
            return false;
    return true;
}

static cl_int enqueue_buffer(cl_uint count, cl_command_queue *queues, cl_command_buffer_khr buffer,
                             cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    REQUIRE_COMMAND_BUFFER(buffer);
    REQUIRE(buffer->is_final, CL_INVALID_OPERATION, "the command buffer has not been finalized.");
    REQUIRE(count == (queues != NULL), CL_INVALID_VALUE,
            "a command buffer runs in its own queue, or in one other.");
    cl_command_queue queue = queues ? *queues : buffer->queue;
    struct submission submission = {queue, CL_COMMAND_COMMAND_BUFFER_KHR, wait_count, wait_list, event,
                                    false};
    TRY(check_submission(&submission));
    REQUIRE(queue->context == buffer->queue->context, CL_INVALID_CONTEXT,
            "the queue is of another context than the command buffer.");
    REQUIRE(queue->device == buffer->queue->device, CL_INVALID_DEVICE,
            "the queue is of another device than the command buffer.");
    struct replay *replay = malloc(sizeof *replay);
    REQUIRE_MEMORY(replay);
    *replay = (struct replay){{run_replay, &replay->buffer, 1, .is_kernel = true}, buffer};
    return submit(&submission, &replay->work);
}

/* A command's sync point is the number of commands up to it. */
static cl_uint count_commands(cl_command_buffer_khr buffer)
{
    pthread_mutex_lock(&driver_lock);
    cl_uint count = buffer->recording.count;
    pthread_mutex_unlock(&driver_lock);
    return count;
}

static cl_int check_command(cl_command_buffer_khr buffer, cl_command_queue queue, const cl_properties *list,
                            cl_uint wait_count, const cl_sync_point_khr *waits, const void *handle_place)
{
    REQUIRE_COMMAND_BUFFER(buffer);
    REQUIRE(!queue, CL_INVALID_COMMAND_QUEUE, "a recorded command names no queue.");
    REQUIRE(!buffer->is_final, CL_INVALID_OPERATION, "the command buffer is final.");
    REQUIRE(!handle_place && !(list && *list), CL_INVALID_VALUE,
            "a recorded command has no properties, and cannot be changed.");
    REQUIRE(!wait_count == !waits, CL_INVALID_SYNC_POINT_WAIT_LIST_KHR,
            "the wait list and its length disagree.");
    for (cl_uint i = 0; i < wait_count; i++)
        REQUIRE(waits[i] > 0 && waits[i] <= count_commands(buffer), CL_INVALID_SYNC_POINT_WAIT_LIST_KHR,
                "%u is no sync point of the command buffer.", waits[i]);
    return CL_SUCCESS;
}

#define LIST(...) __VA_ARGS__
/* The lists of parameters and arguments are in parentheses, and each item has a comma after it. */
#define RECORDER(name, enqueue, parameters, arguments)                                                  \
    static cl_int name(cl_command_buffer_khr buffer, cl_command_queue queue, const cl_properties *list, \
                       LIST parameters cl_uint wait_count, const cl_sync_point_khr *waits,              \
                       cl_sync_point_khr *point, const void *handle_place)                              \
    {                                                                                                   \
        TRY(check_command(buffer, queue, list, wait_count, waits, handle_place));                       \
        TRY(enqueue(buffer->recorder, LIST arguments 0, NULL, NULL));                                   \
        if (point)                                                                                      \
            *point = count_commands(buffer);                                                            \
        return CL_SUCCESS;                                                                              \
    }

typedef const size_t *triple;

RECORDER(record_barrier, clEnqueueBarrierWithWaitList, (), ())
RECORDER(record_copy, clEnqueueCopyBuffer,
         (cl_mem from, cl_mem to, size_t from_offset, size_t to_offset, size_t bytes, ),
         (from, to, from_offset, to_offset, bytes, ))
RECORDER(record_box_copy, clEnqueueCopyBufferRect,
         (cl_mem from, cl_mem to, triple from_origin, triple to_origin, triple region, size_t from_row,
          size_t from_slice, size_t to_row, size_t to_slice, ),
         (from, to, from_origin, to_origin, region, from_row, from_slice, to_row, to_slice, ))
RECORDER(record_copy_to_image, clEnqueueCopyBufferToImage,
         (cl_mem from, cl_mem to, size_t offset, triple origin, triple region, ),
         (from, to, offset, origin, region, ))
RECORDER(record_copy_from_image, clEnqueueCopyImageToBuffer,
         (cl_mem from, cl_mem to, triple origin, triple region, size_t offset, ),
         (from, to, origin, region, offset, ))
RECORDER(record_image_copy, clEnqueueCopyImage,
         (cl_mem from, cl_mem to, triple from_origin, triple to_origin, triple region, ),
         (from, to, from_origin, to_origin, region, ))
RECORDER(record_fill, clEnqueueFillBuffer,
         (cl_mem to, const void *pattern, size_t pattern_bytes, size_t offset, size_t bytes, ),
         (to, pattern, pattern_bytes, offset, bytes, ))
RECORDER(record_image_fill, clEnqueueFillImage,
         (cl_mem to, const void *color, triple origin, triple region, ), (to, color, origin, region, ))
RECORDER(record_shared_copy, clEnqueueSVMMemcpy, (void *to, const void *from, size_t bytes, ),
         (CL_FALSE, to, from, bytes, ))
RECORDER(record_shared_fill, clEnqueueSVMMemFill,
         (void *to, const void *pattern, size_t pattern_bytes, size_t bytes, ),
         (to, pattern, pattern_bytes, bytes, ))
RECORDER(record_launch, clEnqueueNDRangeKernel,
         (cl_kernel kernel, cl_uint dimensions, triple offset, triple global, triple local, ),
         (kernel, dimensions, offset, global, local, ))

const struct named_function command_buffer_functions[] = {
    {"clCreateCommandBufferKHR", (void *)create_buffer},
    {"clRetainCommandBufferKHR", (void *)retain_buffer},
    {"clReleaseCommandBufferKHR", (void *)release_buffer},
    {"clFinalizeCommandBufferKHR", (void *)finalize},
    {"clGetCommandBufferInfoKHR", (void *)describe},
    {"clEnqueueCommandBufferKHR", (void *)enqueue_buffer},
    {"clCommandBarrierWithWaitListKHR", (void *)record_barrier},
    {"clCommandCopyBufferKHR", (void *)record_copy},
    {"clCommandCopyBufferRectKHR", (void *)record_box_copy},
    {"clCommandCopyBufferToImageKHR", (void *)record_copy_to_image},
    {"clCommandCopyImageToBufferKHR", (void *)record_copy_from_image},
    {"clCommandCopyImageKHR", (void *)record_image_copy},
    {"clCommandFillBufferKHR", (void *)record_fill},
    {"clCommandFillImageKHR", (void *)record_image_fill},
    {"clCommandSVMMemcpyKHR", (void *)record_shared_copy},
    {"clCommandSVMMemFillKHR", (void *)record_shared_fill},
    {"clCommandNDRangeKernelKHR", (void *)record_launch},
    {0},
};
