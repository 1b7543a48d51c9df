/* Command buffers, native kernels and sub-devices. */
#include <stdlib.h>

#include "support.h"

#include <CL/cl_ext.h>

/* Headers differ on these. */
typedef cl_command_buffer_khr create_function(cl_uint, const cl_command_queue *, const cl_properties *,
                                              cl_int *);
typedef cl_int buffer_function(cl_command_buffer_khr);
typedef cl_int enqueue_function(cl_uint, cl_command_queue *, cl_command_buffer_khr, cl_uint, const cl_event *,
                                cl_event *);
typedef cl_int copy_function(cl_command_buffer_khr, cl_command_queue, const cl_properties *, cl_mem, cl_mem,
                             size_t, size_t, size_t, cl_uint, const cl_uint *, cl_uint *, const void *);
typedef cl_int launch_function(cl_command_buffer_khr, cl_command_queue, const cl_properties *, cl_kernel,
                               cl_uint, const size_t *, const size_t *, const size_t *, cl_uint,
                               const cl_uint *, cl_uint *, const void *);

TEST(a_command_buffer_runs_again_as_it_was_recorded)
{
    int words[2] = {1, 0}, other = 0;
    cl_kernel kernel = build("kernel void run(global int *word) { *word *= 3; }", NULL);
    cl_mem buffer = pass(kernel, 0, words, sizeof words);
    cl_command_buffer_khr commands =
        EXTENSION(clCreateCommandBufferKHR, create_function)(1, &queue, NULL, NULL);
    launch_function *launch = EXTENSION(clCommandNDRangeKernelKHR, launch_function);
    copy_function *copy = EXTENSION(clCommandCopyBufferKHR, copy_function);
    enqueue_function *enqueue = EXTENSION(clEnqueueCommandBufferKHR, enqueue_function);
    cl_uint launched;
    OK(launch(commands, NULL, NULL, kernel, 1, NULL, SIZES(1), NULL, 0, NULL, &launched, NULL));
    assert_int_equal(
        copy(commands, NULL, NULL, buffer, buffer, 0, 4, 4, 1, &(cl_uint){launched + 1}, NULL, NULL),
        CL_INVALID_SYNC_POINT_WAIT_LIST_KHR);
    OK(copy(commands, NULL, NULL, buffer, buffer, 0, 4, 4, 1, &launched, NULL, NULL));
    assert_int_equal(enqueue(0, NULL, commands, NO_EVENTS), CL_INVALID_OPERATION);
    OK(EXTENSION(clFinalizeCommandBufferKHR, buffer_function)(commands));
    pass(kernel, 0, &other, sizeof other);
    OK(clReleaseKernel(kernel));
    OK(clReleaseMemObject(buffer));
    OK(enqueue(0, NULL, commands, NO_EVENTS));
    OK(enqueue(1, &queue, commands, NO_EVENTS));
    OK(EXTENSION(clReleaseCommandBufferKHR, buffer_function)(commands));
    OK(clFinish(queue));
    assert_true(words[0] == 9 && words[1] == 9 && other == 0);
}

struct addition {
    int amount;
    union {
        cl_mem buffer;
        int *words;
    };
};

static void add(void *argument)
{
    const struct addition *addition = argument;
    addition->words[1] += addition->amount;
}

TEST(a_native_kernel_gets_a_copy_of_its_arguments)
{
    int words[] = {1, 2};
    struct addition addition = {5, .buffer = wrap(words, sizeof words)};
    cl_event start = clCreateUserEvent(context, NULL);
    OK(clEnqueueNativeKernel(queue, add, &addition, sizeof addition, 1, &addition.buffer,
                             (const void *[]){(const void *)&addition.buffer}, 1, &start, NULL));
    addition.amount = 0;
    OK(clSetUserEventStatus(start, CL_COMPLETE));
    OK(clFinish(queue));
    assert_int_equal(words[1], 7);
}

/* Groups that ran at once would lose some of their updates. */
TEST(a_sub_device_has_only_its_share_of_the_workers)
{
    cl_device_id part;
    const cl_device_partition_property one[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1,
                                                CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0};
    OK(clCreateSubDevices(device, one, 1, &part, NULL));
    assert_int_equal(ASK(cl_uint, clGetDeviceInfo, part, CL_DEVICE_MAX_COMPUTE_UNITS), 1);
    assert_ptr_equal(ASK(cl_device_id, clGetDeviceInfo, part, CL_DEVICE_PARENT_DEVICE), device);
    assert_int_equal(clCreateSubDevices(part, one, 0, NULL, &(cl_uint){0}), CL_INVALID_VALUE);
    REFUSED(clCreateCommandQueueWithProperties(context, part, NULL, &status), CL_INVALID_DEVICE);

    context = clCreateContext(NULL, 2, (cl_device_id[]){device, part}, NULL, NULL, NULL);
    queue = clCreateCommandQueueWithProperties(context, part, NULL, NULL);
    OK(clReleaseDevice(part));
    enum { GROUPS = 1 << 20 };
    int count = 0;
    cl_kernel kernel =
        build("kernel void run(volatile global int *count) { *count += get_local_size(0); }", NULL);
    pass(kernel, 0, &count, sizeof count);
    run(kernel, 1, SIZES(GROUPS), SIZES(1));
    assert_int_equal(count, GROUPS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_command_buffer_runs_again_as_it_was_recorded),
        cmocka_unit_test(a_native_kernel_gets_a_copy_of_its_arguments),
        cmocka_unit_test(a_sub_device_has_only_its_share_of_the_workers),
    };
    setenv("HEDDLE_THREADS", "3", true);
    return RUN_TESTS(tests);
}
