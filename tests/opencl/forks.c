/* The child of a fork goes on using the driver, whatever the parent's other threads were doing in it. */
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/system_calls.h"
#include "support.h"

enum { FORKS = 200, SECONDS_TO_HANG = 60 };

static cl_kernel counting;

/* On a queue of its own, as a command that another thread was running never ends in a child. */
static bool counts_to_one(void)
{
    cl_int count = 0;
    cl_command_queue own = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof count, &count, NULL);
    cl_kernel kernel = clCloneKernel(counting, NULL);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
    clEnqueueTask(own, kernel, NO_EVENTS);
    clEnqueueReadBuffer(own, buffer, CL_TRUE, 0, sizeof count, &count, NO_EVENTS);
    clReleaseKernel(kernel);
    clReleaseMemObject(buffer);
    clReleaseCommandQueue(own);
    return count == 1;
}

static int count_in_child(void)
{
    alarm(SECONDS_TO_HANG);
    return !counts_to_one();
}

static atomic_bool should_stop;

static void *count_until_stopped(void *is_right)
{
    while (!should_stop)
        *(bool *)is_right &= counts_to_one();
    return NULL;
}

TEST(another_thread_is_launching)
{
    counting = build("kernel void run(global int *count) { ++*count; }", NULL);
    bool is_right = counts_to_one();
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, count_until_stopped, &is_right), 0);
    for (int i = 0; i < FORKS; i++)
        assert_int_equal(in_child(count_in_child), 0);
    should_stop = true;
    pthread_join(thread, NULL);
    assert_true(is_right);
}

struct waiter {
    pthread_t thread;
    cl_event gate;
    _Atomic pid_t id;
};

static void *wait_at_gate(void *argument)
{
    struct waiter *waiter = argument;
    waiter->id = system_thread_id();
    clWaitForEvents(1, &waiter->gate);
    return NULL;
}

static bool is_asleep(pid_t thread)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/self/task/%d/stat", thread);
    return strstr(read_file(path), ") S ");
}

static void start_waiting(struct waiter *waiter)
{
    *waiter = (struct waiter){.gate = clCreateUserEvent(context, NULL)};
    pthread_create(&waiter->thread, NULL, wait_at_gate, waiter);
    while (!waiter->id || !is_asleep(waiter->id))
        sched_yield();
}

static int end_waiting(struct waiter *waiter)
{
    return clSetUserEventStatus(waiter->gate, CL_COMPLETE) || pthread_join(waiter->thread, NULL);
}

static int wait_in_child(void)
{
    alarm(SECONDS_TO_HANG);
    int failures = 0;
    for (int round = 0; round < 3; round++) {
        struct waiter waiter;
        start_waiting(&waiter);
        failures += end_waiting(&waiter);
    }
    return failures;
}

TEST(another_thread_is_waiting)
{
    struct waiter waiter;
    start_waiting(&waiter);
    assert_int_equal(in_child(wait_in_child), 0);
    assert_int_equal(end_waiting(&waiter), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(another_thread_is_waiting),
        cmocka_unit_test(another_thread_is_launching),
    };
    return RUN_TESTS(tests);
}
