/* The order of commands, their events, and callbacks. */
#include <stdatomic.h>
#include <unistd.h>

#include "support.h"

static cl_int status_of(cl_event event)
{
    return ASK(cl_int, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

static cl_event fill(cl_command_queue where, cl_mem buffer, int value, cl_event after)
{
    cl_event event;
    OK(clEnqueueFillBuffer(where, buffer, &value, sizeof value, 0, sizeof value, after != NULL,
                           after ? &after : NULL, &event));
    return event;
}

TEST(a_user_event_holds_up_a_queue_and_what_waits_for_it)
{
    int word = 0, copy = 0;
    cl_mem buffer = wrap(&word, sizeof word);
    cl_command_queue other = clCreateCommandQueue(context, device, 0, NULL);
    cl_event gate = clCreateUserEvent(context, NULL), first = fill(queue, buffer, 1, gate),
             second = fill(queue, buffer, 2, NULL);
    OK(clEnqueueReadBuffer(other, buffer, CL_FALSE, 0, sizeof copy, &copy, 1, &second, NULL));
    OK(clReleaseMemObject(buffer));
    assert_true(status_of(first) > CL_RUNNING && status_of(second) > CL_RUNNING && word == 0);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_int_equal(clSetUserEventStatus(gate, CL_COMPLETE), CL_INVALID_OPERATION);
    OK(clFinish(other));
    assert_int_equal(copy, 2);
}

TEST(a_failure_passes_along_wait_lists)
{
    int word = 0;
    cl_mem buffer = wrap(&word, sizeof word);
    cl_event gate = clCreateUserEvent(context, NULL),
             last = fill(queue, buffer, 2, fill(queue, buffer, 1, gate));
    OK(clSetUserEventStatus(gate, -7));
    assert_int_equal(clWaitForEvents(1, &last), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    assert_int_equal(status_of(gate), -7);
    assert_int_equal(word, 0);
    assert_int_equal(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 1, &word, 1, &last, NULL),
                     CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    OK(clWaitForEvents(1, &(cl_event){fill(queue, buffer, 3, NULL)}));
}

TEST(one_failure_ends_a_command_but_not_the_order_of_its_queue)
{
    int word = 0;
    cl_mem buffer = wrap(&word, sizeof word);
    cl_event gates[] = {clCreateUserEvent(context, NULL), clCreateUserEvent(context, NULL),
                        clCreateUserEvent(context, NULL)},
             failed;
    fill(queue, buffer, 1, gates[2]);
    OK(clEnqueueMarkerWithWaitList(queue, 2, gates, &failed));
    cl_event last = fill(queue, buffer, 2, NULL);
    OK(clSetUserEventStatus(gates[0], -1));
    assert_true(status_of(failed) < 0 && status_of(last) > CL_RUNNING);
    OK(clReleaseEvent(gates[1]));
    OK(clSetUserEventStatus(gates[2], CL_COMPLETE));
    OK(clFinish(queue));
    assert_int_equal(word, 2);
}

TEST(kernels_run_while_the_host_goes_on)
{
    atomic_int stage = 0;
    cl_kernel kernel = build(SOURCE(kernel void run(volatile global int *stage) {
                                 while (*stage % 2 == 0)
                                     ;
                                 atomic_inc(stage);
                             }),
                             NULL);
    pass(kernel, 0, (void *)&stage, sizeof stage);
    for (int i = 0; i < 3; i++)
        OK(clEnqueueTask(queue, kernel, NO_EVENTS));
    for (int i = 0; i < 3; i++)
        for (stage++; atomic_load(&stage) % 2;)
            usleep(100);
    OK(clFinish(queue));
    assert_int_equal(stage, 6);
}

TEST(out_of_order_only_barriers_hold_commands_up)
{
    int word;
    cl_mem buffer = wrap(&word, sizeof word);
    cl_command_queue loose =
        clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    cl_event gate = clCreateUserEvent(context, NULL), marker;
    fill(loose, buffer, 1, gate);
    OK(clEnqueueMarkerWithWaitList(loose, 0, NULL, &marker));
    OK(clWaitForEvents(1, &(cl_event){fill(loose, buffer, 2, NULL)}));
    OK(clEnqueueBarrierWithWaitList(loose, NO_EVENTS));
    cl_event last = fill(loose, buffer, 3, NULL);
    assert_true(status_of(marker) > CL_COMPLETE && status_of(last) > CL_COMPLETE);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFinish(loose));
    assert_int_equal(word, 3);
}

static void note_status(cl_event event, cl_int status, void *digits)
{
    (void)event;
    *(int *)digits = 10 * *(int *)digits + 5 + status;
}

TEST(callbacks_get_the_status_that_they_asked_for_or_the_error)
{
    int good = 0, bad = 0;
    cl_event gate = clCreateUserEvent(context, NULL), failing = clCreateUserEvent(context, NULL), marker;
    OK(clEnqueueMarkerWithWaitList(queue, 1, &gate, &marker));
    OK(clSetEventCallback(marker, CL_COMPLETE, note_status, &good));
    OK(clSetEventCallback(marker, CL_RUNNING, note_status, &good));
    OK(clSetEventCallback(failing, CL_COMPLETE, note_status, &bad));
    assert_int_equal(good, 0);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clSetUserEventStatus(failing, -2));
    OK(clSetEventCallback(marker, CL_SUBMITTED, note_status, &good));
    assert_int_equal(good, 657);
    assert_int_equal(bad, 3);
}

enum { LONG_CHAIN = 200000 };

static void enqueue_again(cl_event event, cl_int status, void *count)
{
    (void)status;
    clReleaseEvent(event);
    if (++*(int *)count < LONG_CHAIN && clEnqueueMarkerWithWaitList(queue, 0, NULL, &event) == CL_SUCCESS)
        clSetEventCallback(event, CL_COMPLETE, enqueue_again, count);
}

TEST(long_chains_of_commands_and_callbacks_need_no_stack)
{
    int count = 0;
    cl_event gate = clCreateUserEvent(context, NULL), last;
    for (int i = 0; i < LONG_CHAIN; i++)
        OK(clEnqueueMarkerWithWaitList(queue, 1, &gate, i + 1 < LONG_CHAIN ? NULL : &last));
    OK(clSetEventCallback(last, CL_COMPLETE, enqueue_again, &count));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_int_equal(count, LONG_CHAIN);
}

TEST(profiling_gives_times_in_order)
{
    int word;
    cl_ulong time, earlier;
    cl_mem buffer = wrap(&word, sizeof word);
    assert_int_equal(clGetEventProfilingInfo(fill(queue, buffer, 1, NULL), CL_PROFILING_COMMAND_END,
                                             sizeof time, &time, NULL),
                     CL_PROFILING_INFO_NOT_AVAILABLE);
    OK(clGetHostTimer(device, &earlier));
    cl_event event =
        fill(clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, NULL), buffer, 1, NULL);
    OK(clWaitForEvents(1, &event));
    for (cl_profiling_info name = CL_PROFILING_COMMAND_QUEUED; name <= CL_PROFILING_COMMAND_COMPLETE;
         name++) {
        time = ASK(cl_ulong, clGetEventProfilingInfo, event, name);
        assert_true(time >= earlier);
        earlier = time;
    }
}

enum { THREADS = 6, ROUNDS = 500 };
static cl_kernel counting;
static cl_event late_gate;
static atomic_int failures;

static void count_up(int number)
{
    if (number == 0) {
        usleep(20000);
        failures += clSetUserEventStatus(late_gate, CL_COMPLETE) != CL_SUCCESS;
    }
    cl_kernel own = clCloneKernel(counting, NULL);
    for (int round = 0; round < ROUNDS; round++) {
        cl_event event = NULL;
        failures += clEnqueueTask(queue, own, 1, &late_gate, &event) != CL_SUCCESS;
        failures += (round % 2 ? clFinish(queue) : clWaitForEvents(1, &event)) != CL_SUCCESS;
        failures += clReleaseEvent(event) != CL_SUCCESS;
    }
    failures += clReleaseKernel(own) != CL_SUCCESS;
}

TEST(many_threads_share_a_queue_whose_commands_never_overlap)
{
    int count = 0;
    counting = build("kernel void run(global int *count) { ++*count; }", NULL);
    pass(counting, 0, &count, sizeof count);
    late_gate = clCreateUserEvent(context, NULL);
    on_threads(THREADS, count_up);
    assert_int_equal(failures, 0);
    assert_int_equal(count, THREADS * ROUNDS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_user_event_holds_up_a_queue_and_what_waits_for_it),
        cmocka_unit_test(a_failure_passes_along_wait_lists),
        cmocka_unit_test(one_failure_ends_a_command_but_not_the_order_of_its_queue),
        cmocka_unit_test(kernels_run_while_the_host_goes_on),
        cmocka_unit_test(out_of_order_only_barriers_hold_commands_up),
        cmocka_unit_test(callbacks_get_the_status_that_they_asked_for_or_the_error),
        cmocka_unit_test(long_chains_of_commands_and_callbacks_need_no_stack),
        cmocka_unit_test(profiling_gives_times_in_order),
        cmocka_unit_test(many_threads_share_a_queue_whose_commands_never_overlap),
    };
    return RUN_TESTS(tests);
}
