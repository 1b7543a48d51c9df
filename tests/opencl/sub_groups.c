/* Sub-groups and collective functions. */
#include "support.h"

TEST(kernels_find_their_results_right)
{
    run_checking_kernels("sub_groups.cl");
}

TEST(the_host_can_ask_about_them)
{
    cl_kernel kernel = build("kernel void run(void) {}", NULL);
    const size_t local[] = {25, 3}, size = getenv("HEDDLE_WARP_SIZE") ? 64 : 32,
                 count = (75 + size - 1) / size;
    assert_int_equal(ASK(size_t, clGetKernelSubGroupInfo, kernel, device,
                         CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, sizeof local, local),
                     size);
    assert_int_equal(ASK(size_t, clGetKernelSubGroupInfo, kernel, device,
                         CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, sizeof local, local),
                     count);
    assert_int_equal(ASK(size_t, clGetKernelSubGroupInfo, kernel, device,
                         CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, sizeof count, &count),
                     count * size);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernels_find_their_results_right),
        cmocka_unit_test(the_host_can_ask_about_them),
    };
    return RUN_TESTS(tests);
}
