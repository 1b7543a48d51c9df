#include "opencl/context.h"

#include <stdio.h>
#include <stdlib.h>

#include "opencl/platform.h"

static void destroy_context(void *object)
{
    cl_context context = object;
    free(context->properties.list);
    for (cl_uint i = 0; i < context->device_count; i++)
        release(context->devices[i]);
    free((void *)context->devices);
}

bool context_has(cl_context context, cl_device_id device)
{
    for (cl_uint i = 0; i < context->device_count; i++)
        if (context->devices[i] == device)
            return true;
    return false;
}

cl_int check_devices_of(cl_context context, cl_uint count, const cl_device_id *devices)
{
    TRY(check_device_list(count, devices));
    for (cl_uint i = 0; i < count; i++)
        REQUIRE(context_has(context, devices[i]), CL_INVALID_DEVICE,
                "the device is not one of the context's.");
    return CL_SUCCESS;
}

cl_int answer_devices(struct question question, cl_context context)
{
    return answer(question, (const void *)context->devices, context->device_count * sizeof(cl_device_id));
}

static cl_int take_devices(cl_context context, cl_uint count, const cl_device_id *devices)
{
    context->devices = (cl_device_id *)calloc(count, sizeof(cl_device_id));
    REQUIRE_MEMORY(context->devices);
    context->device_count = 0;
    for (cl_uint i = 0; i < count; i++)
        if (!context_has(context, devices[i]))
            context->devices[context->device_count++] = retain(devices[i]);
    return CL_SUCCESS;
}

static cl_int check_properties(const cl_context_properties *list)
{
    for (const cl_context_properties *pair = list; pair && *pair; pair += 2) {
        REQUIRE(*pair == CL_CONTEXT_PLATFORM || *pair == CL_CONTEXT_INTEROP_USER_SYNC, CL_INVALID_PROPERTY,
                "a context has no property 0x%lx.", *pair);
        for (const cl_context_properties *earlier = list; earlier < pair; earlier += 2)
            REQUIRE(*earlier != *pair, CL_INVALID_PROPERTY, "the property 0x%lx is given twice.", *pair);
        REQUIRE(*pair != CL_CONTEXT_PLATFORM || pair[1] == (cl_context_properties)&the_platform,
                CL_INVALID_PLATFORM, "0x%lx is not Heddle's platform.", pair[1]);
        REQUIRE(*pair != CL_CONTEXT_INTEROP_USER_SYNC || pair[1] == CL_TRUE || pair[1] == CL_FALSE,
                CL_INVALID_PROPERTY, "CL_CONTEXT_INTEROP_USER_SYNC is true or false, not %ld.", pair[1]);
    }
    return CL_SUCCESS;
}

static cl_int create_context(const cl_context_properties *properties, cl_uint count,
                             const cl_device_id *devices, error_callback *notify, void *data,
                             cl_context *result)
{
    TRY(check_properties(properties));
    REQUIRE(count > 0, CL_INVALID_VALUE, "a context needs a device.");
    REQUIRE(notify || !data, CL_INVALID_VALUE, "there is user data, but no callback.");
    TRY(check_device_list(count, devices));
    cl_context context = *result = object_create(KIND_CONTEXT, sizeof *context, destroy_context);
    REQUIRE_MEMORY(context);
    context->notify = notify;
    context->notify_data = data;
    cl_int status = copy_properties(&context->properties, (const cl_properties *)properties);
    if (status == CL_SUCCESS)
        status = take_devices(context, count, devices);
    if (status != CL_SUCCESS)
        release(context);
    return status;
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count,
                           const cl_device_id *devices, error_callback *notify, void *data,
                           cl_int *status_place)
{
    cl_context context = NULL;
    cl_int status = create_context(properties, count, devices, notify, data, &context);
    return deliver(context, status, status_place);
}

cl_context clCreateContextFromType(const cl_context_properties *properties, cl_device_type type,
                                   error_callback *notify, void *data, cl_int *status_place)
{
    cl_device_id device;
    cl_int status = check_properties(properties);
    if (status == CL_SUCCESS)
        status = clGetDeviceIDs(&the_platform, type, 1, &device, NULL);
    return status == CL_SUCCESS ? clCreateContext(properties, 1, &device, notify, data, status_place)
                                : deliver(NULL, status, status_place);
}

cl_int clGetContextInfo(cl_context context, cl_context_info name, size_t room, void *value, size_t *bytes)
{
    REQUIRE_CONTEXT(context);
    struct question question = {room, value, bytes};
    switch (name) {
    case CL_CONTEXT_REFERENCE_COUNT:
        return ANSWER(question, cl_uint, count_references(context));
    case CL_CONTEXT_NUM_DEVICES:
        return ANSWER(question, cl_uint, context->device_count);
    case CL_CONTEXT_DEVICES:
        return answer_devices(question, context);
    case CL_CONTEXT_PROPERTIES:
        return answer(question, context->properties.list, context->properties.bytes);
    default:
        return refuse_question(name);
    }
}

cl_int clSetContextDestructorCallback(cl_context context, void (*function)(cl_context, void *), void *data)
{
    REQUIRE_CONTEXT(context);
    return add_destructor_callback(context, (void (*)(void))function, data);
}

void context_report(cl_context context, const char *message)
{
    if (context->notify) {
        heddle_log("%s", message);
        context->notify(message, NULL, 0, context->notify_data);
    } else {
        /* Few programs check every status, and a kernel that did nothing would look like a wrong result. */
        fprintf(stderr, "heddle: %s\n", message);
    }
}
