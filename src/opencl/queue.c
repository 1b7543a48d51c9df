/* Command queues, and the commands that only order others. */
#include <stdlib.h>
#include <utlist.h>

#include "opencl/platform.h"
#include "opencl/submission.h"
#include "runtime/checking.h"

static void destroy_queue(void *object)
{
    cl_command_queue queue = object;
    pthread_mutex_lock(&driver_lock);
    DL_DELETE(queue->context->queues, queue);
    pthread_mutex_unlock(&driver_lock);
    free(queue->properties.list);
    release(queue->device);
    release(queue->context);
}

static cl_int create_queue(cl_context context, cl_device_id device, cl_command_queue_properties flags,
                           const cl_queue_properties *list, cl_command_queue *result)
{
    const cl_command_queue_properties on_device = CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT;
    REQUIRE_CONTEXT(context);
    TRY(check_devices_of(context, 1, &device));
    for (const cl_queue_properties *pair = list; pair && *pair; pair += 2) {
        REQUIRE(*pair == CL_QUEUE_PROPERTIES || *pair == CL_QUEUE_SIZE, CL_INVALID_VALUE,
                "a queue has no property 0x%lx.", *pair);
        flags = *pair == CL_QUEUE_PROPERTIES ? pair[1] : flags;
    }
    REQUIRE(!(flags & ~(QUEUE_PROPERTIES | (list ? on_device : 0))), CL_INVALID_VALUE,
            "0x%lx are no flags of a queue.", flags);
    REQUIRE(!(flags & on_device), CL_INVALID_QUEUE_PROPERTIES, "the device has no queues of its own.");
    for (const cl_queue_properties *pair = list; pair && *pair; pair += 2)
        REQUIRE(*pair != CL_QUEUE_SIZE, CL_INVALID_VALUE, "only a queue on the device has a size.");
    cl_command_queue queue = *result = object_create(KIND_QUEUE, sizeof *queue, destroy_queue);
    REQUIRE_MEMORY(queue);
    queue->context = retain(context);
    queue->device = retain(device);
    queue->flags = flags;
    pthread_mutex_lock(&driver_lock);
    DL_APPEND(context->queues, queue);
    pthread_mutex_unlock(&driver_lock);
    heddle_check_front_end(HEDDLE_LANGUAGE_OPENCL, false);
    static atomic_flag has_one = ATOMIC_FLAG_INIT;
    if (atomic_flag_test_and_set(&has_one))
        heddle_check_expect_overlap();
    queue->commands.is_out_of_order = flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    cl_int status = copy_properties(&queue->properties, list);
    if (status != CL_SUCCESS)
        release(queue);
    return status;
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties flags, cl_int *status_place)
{
    cl_command_queue queue = NULL;
    cl_int status = create_queue(context, device, flags, NULL, &queue);
    return deliver(queue, status, status_place);
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties *list, cl_int *status_place)
{
    cl_command_queue queue = NULL;
    cl_int status = create_queue(context, device, 0, list, &queue);
    return deliver(queue, status, status_place);
}

cl_int clGetCommandQueueInfo(cl_command_queue queue, cl_command_queue_info name, size_t room, void *value,
                             size_t *bytes)
{
    REQUIRE_QUEUE(queue);
    struct question question = {room, value, bytes};
    switch (name) {
    case CL_QUEUE_CONTEXT:
        return ANSWER(question, cl_context, queue->context);
    case CL_QUEUE_DEVICE:
        return ANSWER(question, cl_device_id, queue->device);
    case CL_QUEUE_REFERENCE_COUNT:
        return ANSWER(question, cl_uint, count_references(queue));
    case CL_QUEUE_PROPERTIES:
        return ANSWER(question, cl_command_queue_properties, queue->flags);
    case CL_QUEUE_PROPERTIES_ARRAY:
        return answer(question, queue->properties.list, queue->properties.bytes);
    case CL_QUEUE_DEVICE_DEFAULT:
        return ANSWER(question, cl_command_queue, NULL);
    case CL_QUEUE_SIZE:
        return REFUSAL(CL_INVALID_COMMAND_QUEUE, "only a queue on the device has a size.");
    default:
        return refuse_question(name);
    }
}

cl_int clFlush(cl_command_queue queue)
{
    REQUIRE_QUEUE(queue);
    return CL_SUCCESS;
}

cl_int clFinish(cl_command_queue queue)
{
    REQUIRE_QUEUE(queue);
    heddle_queue_finish(&queue->commands);
    return status_of_outcome(heddle_queue_take_failure(&queue->commands));
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint wait_count, const cl_event *wait_list,
                                   cl_event *event)
{
    return submit_nothing((struct submission){queue, CL_COMMAND_MARKER, wait_count, wait_list, event, false});
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, cl_uint wait_count, const cl_event *wait_list,
                                    cl_event *event)
{
    return submit_nothing(
        (struct submission){queue, CL_COMMAND_BARRIER, wait_count, wait_list, event, false});
}

cl_int clEnqueueMarker(cl_command_queue queue, cl_event *event)
{
    REQUIRE_QUEUE(queue);
    REQUIRE(event, CL_INVALID_VALUE, "the place for the marker's event is null.");
    return clEnqueueMarkerWithWaitList(queue, 0, NULL, event);
}

cl_int clEnqueueBarrier(cl_command_queue queue)
{
    return clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL);
}

cl_int clEnqueueWaitForEvents(cl_command_queue queue, cl_uint count, const cl_event *events)
{
    REQUIRE_QUEUE(queue);
    REQUIRE(count > 0 && events, CL_INVALID_VALUE, "there are no events to wait for.");
    for (cl_uint i = 0; i < count; i++)
        REQUIRE_EVENT(events[i]);
    return clEnqueueBarrierWithWaitList(queue, count, events, NULL);
}
