/* The platform, the device, contexts and handles. */
#include <string.h>

#include "support.h"

TEST(the_device_is_a_cpu_that_answers_as_a_gpu_too)
{
    cl_uint count;
    OK(clGetPlatformIDs(0, NULL, &count));
    assert_int_equal(count, 1);
    assert_int_equal(ASK(cl_device_type, clGetDeviceInfo, device, CL_DEVICE_TYPE), CL_DEVICE_TYPE_CPU);
    OK(clReleaseContext(clCreateContextFromType(NULL, CL_DEVICE_TYPE_GPU, NULL, NULL, NULL)));
    assert_int_equal(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ACCELERATOR, 0, NULL, &count),
                     CL_DEVICE_NOT_FOUND);
    assert_int_equal(clGetDeviceIDs(platform, 1 << 20, 0, NULL, &count), CL_INVALID_DEVICE_TYPE);
}

TEST(an_answer_needs_room)
{
    char name[sizeof "Heddle"];
    size_t bytes;
    assert_int_equal(clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name - 1, name, NULL),
                     CL_INVALID_VALUE);
    OK(clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, &bytes));
    assert_string_equal(name, "Heddle");
    assert_int_equal(bytes, sizeof name);
    assert_int_equal(clGetDeviceInfo(device, CL_PLATFORM_NAME, 0, NULL, &bytes), CL_INVALID_VALUE);
}

TEST(absent_features_say_so)
{
    /* Programs such as hashcat size their own vectors by these. */
    cl_uint floats = ASK(cl_uint, clGetDeviceInfo, device, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT);
    assert_in_range(floats, 4, 16);
    assert_int_equal(ASK(cl_uint, clGetDeviceInfo, device, CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE), floats / 2);
    assert_false(ASK(cl_bool, clGetDeviceInfo, device, CL_DEVICE_PIPE_SUPPORT));
    assert_false(ASK(cl_bitfield, clGetDeviceInfo, device, CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES));
    REFUSED(clCreatePipe(context, 0, 4, 4, NULL, &status), CL_INVALID_OPERATION);
    const cl_queue_properties on_device[] = {CL_QUEUE_PROPERTIES,
                                             CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
    REFUSED(clCreateCommandQueueWithProperties(context, device, on_device, &status),
            CL_INVALID_QUEUE_PROPERTIES);
}

TEST(wrong_and_released_handles_are_refused)
{
    cl_mem buffer = clCreateBuffer(context, 0, 4, NULL, NULL);
    assert_int_equal(clFinish((cl_command_queue)buffer), CL_INVALID_COMMAND_QUEUE);
    assert_int_equal(clRetainKernel((cl_kernel)device), CL_INVALID_KERNEL);
    assert_int_equal(clEnqueueMarkerWithWaitList(queue, 1, &(cl_event){(cl_event)8}, NULL),
                     CL_INVALID_EVENT_WAIT_LIST);
    OK(clReleaseMemObject(buffer));
    assert_non_null(clCreateBuffer(context, 0, 4, NULL, NULL));
    assert_int_equal(clReleaseMemObject(buffer), CL_INVALID_MEM_OBJECT);
}

TEST(context_properties_are_checked_and_kept)
{
    cl_context_properties list[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0, 0, 0}, kept[3];
    cl_context own = clCreateContext(list, 1, &device, NULL, NULL, NULL);
    OK(clGetContextInfo(own, CL_CONTEXT_PROPERTIES, sizeof kept, kept, NULL));
    assert_memory_equal(kept, list, sizeof kept);
    memcpy(list + 2, list, 2 * sizeof *list);
    REFUSED(clCreateContext(list, 1, &device, NULL, NULL, &status), CL_INVALID_PROPERTY);
    REFUSED(clCreateContext(NULL, 1, &device, NULL, list, &status), CL_INVALID_VALUE);
}

static char farewells[4];

static void say_farewell(cl_context dying, void *letter)
{
    (void)dying;
    farewells[strlen(farewells)] = *(const char *)letter;
}

TEST(a_context_outlives_its_queue_and_calls_back_newest_first)
{
    cl_context own = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue own_queue = clCreateCommandQueue(own, device, 0, NULL);
    OK(clSetContextDestructorCallback(own, say_farewell, "a"));
    OK(clSetContextDestructorCallback(own, say_farewell, "b"));
    OK(clReleaseContext(own));
    assert_string_equal(farewells, "");
    OK(clReleaseCommandQueue(own_queue));
    assert_string_equal(farewells, "ba");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_device_is_a_cpu_that_answers_as_a_gpu_too),
        cmocka_unit_test(an_answer_needs_room),
        cmocka_unit_test(absent_features_say_so),
        cmocka_unit_test(wrong_and_released_handles_are_refused),
        cmocka_unit_test(context_properties_are_checked_and_kept),
        cmocka_unit_test(a_context_outlives_its_queue_and_calls_back_newest_first),
    };
    return RUN_TESTS(tests);
}
