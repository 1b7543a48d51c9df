/* Shared virtual memory, and Intel's unified shared memory. */
#include <stdatomic.h>
#include <stdlib.h>

#include "support.h"

#include <CL/cl_ext.h>

#define INTEL(name) EXTENSION(name, name)

static cl_kernel doubling(int *words)
{
    cl_kernel kernel = build("kernel void run(global int *words) { words[get_global_id(0)] *= 2; }", NULL);
    OK(clSetKernelArgSVMPointer(kernel, 0, words));
    return kernel;
}

TEST(commands_take_any_pointer)
{
    int own[4] = {1, 2, 3, 4}, *shared = clSVMAlloc(context, CL_MEM_READ_WRITE, 2 * sizeof own, 4096);
    assert_int_equal((uintptr_t)shared % 4096, 0);
    run(doubling(own), 1, SIZES(4), NULL);
    OK(clEnqueueSVMMemFill(queue, shared, &(int){5}, sizeof(int), 2 * sizeof own, NO_EVENTS));
    OK(clEnqueueSVMMemcpy(queue, CL_FALSE, shared + 4, own, sizeof own, NO_EVENTS));
    run(doubling(shared + 3), 1, SIZES(3), NULL);
    assert_memory_equal(shared, ((int[]){5, 5, 5, 10, 4, 8, 6, 8}), 2 * sizeof own);
    assert_true(ASK(cl_bool, clGetMemObjectInfo, wrap(shared + 1, sizeof(int)), CL_MEM_USES_SVM_POINTER));

    assert_int_equal(clEnqueueSVMMemcpy(queue, CL_TRUE, shared + 5, own, sizeof own, NO_EVENTS),
                     CL_INVALID_VALUE);
    assert_int_equal(clEnqueueSVMMemcpy(queue, CL_TRUE, shared + 1, shared, sizeof own, NO_EVENTS),
                     CL_MEM_COPY_OVERLAP);
    assert_null(clSVMAlloc(context, CL_MEM_SVM_ATOMICS, 4, 0));
    OK(clEnqueueSVMFree(queue, 1, (void *[]){shared}, NULL, NULL, NO_EVENTS));
    OK(clFinish(queue));
}

TEST(the_host_and_a_running_kernel_take_turns)
{
    enum { TURNS = 20 };
    atomic_int *turn =
        clSVMAlloc(context, CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS, sizeof *turn, 0);
    *turn = 0;
    cl_kernel kernel = build(
        SOURCE(kernel void run(global atomic_int * turn) {
            for (int mine = 1; mine < 20; mine += 2) {
                while (atomic_load_explicit(turn, memory_order_acquire, memory_scope_all_devices) != mine) {
                }
                atomic_store_explicit(turn, mine + 1, memory_order_release, memory_scope_all_devices);
            }
        }),
        "-cl-std=CL3.0");
    OK(clSetKernelArgSVMPointer(kernel, 0, turn));
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, SIZES(1), NULL, NO_EVENTS));
    for (int mine = 0; mine < TURNS; mine += 2) {
        while (*turn != mine) {
        }
        *turn = mine + 1;
    }
    OK(clFinish(queue));
    assert_int_equal(*turn, TURNS);
    clSVMFree(context, turn);
}

TEST(unified_allocations_describe_themselves)
{
    int *words = INTEL(clDeviceMemAllocINTEL)(context, device, NULL, sizeof(int[8]), 0, NULL), result;
    assert_int_equal(ASK(cl_uint, INTEL(clGetMemAllocInfoINTEL), context, words + 7, CL_MEM_ALLOC_TYPE_INTEL),
                     CL_MEM_TYPE_DEVICE_INTEL);
    assert_ptr_equal(
        ASK(void *, INTEL(clGetMemAllocInfoINTEL), context, words + 7, CL_MEM_ALLOC_BASE_PTR_INTEL), words);
    assert_int_equal(ASK(cl_uint, INTEL(clGetMemAllocInfoINTEL), context, words + 8, CL_MEM_ALLOC_TYPE_INTEL),
                     CL_MEM_TYPE_UNKNOWN_INTEL);
    OK(INTEL(clEnqueueMemFillINTEL)(queue, words, &(int){21}, sizeof(int), sizeof(int[8]), NO_EVENTS));
    OK(clEnqueueNDRangeKernel(queue, doubling(words), 1, NULL, SIZES(8), NULL, NO_EVENTS));
    OK(INTEL(clEnqueueMemcpyINTEL)(queue, CL_FALSE, &result, words + 7, sizeof result, NO_EVENTS));
    assert_int_equal(INTEL(clMemFreeINTEL)(context, words + 1), CL_INVALID_VALUE);
    OK(INTEL(clMemBlockingFreeINTEL)(context, words));
    assert_int_equal(result, 42);
}

int main(int count, char **words)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(commands_take_any_pointer),
        cmocka_unit_test(the_host_and_a_running_kernel_take_turns),
        cmocka_unit_test(unified_allocations_describe_themselves),
    };
    /* Under the checker the host waits while a kernel runs. */
    if (count > 1)
        cmocka_set_skip_filter(words[1]);
    return RUN_TESTS(tests);
}
