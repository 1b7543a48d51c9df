/* The extensions of OpenCL C. */
#include <string.h>

#include "support.h"

TEST(kernels_find_their_results_right)
{
    run_checking_kernels("extensions.cl");
}

TEST(a_short_row_is_a_sub_group_for_intels_functions)
{
    cl_kernel kernel =
        build(SOURCE(__attribute__((reqd_work_group_size(8, 4, 1))) kernel void run(global int *rows) {
                  rows[get_local_id(1) * 8 + get_local_id(0)] =
                      intel_sub_group_shuffle((int)get_local_id(1), 0);
              }),
              NULL);
    int rows[32];
    pass(kernel, 0, rows, sizeof rows);
    run(kernel, 2, SIZES(8, 4), SIZES(8, 4));
    for (int i = 0; i < 32; i++)
        assert_int_equal(rows[i], i / 8);
    assert_int_equal(
        ASK(size_t, clGetKernelSubGroupInfo, kernel, device, CL_KERNEL_MAX_NUM_SUB_GROUPS, 0, NULL), 4);
}

TEST(a_sub_group_larger_than_a_warp_does_not_build)
{
    cl_program program =
        program_of("__attribute__((intel_reqd_sub_group_size(64))) kernel void run(void) {}");
    assert_int_equal(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), CL_BUILD_PROGRAM_FAILURE);
    assert_non_null(strstr(log_of(program), "run asks for sub-groups of 64"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernels_find_their_results_right),
        cmocka_unit_test(a_short_row_is_a_sub_group_for_intels_functions),
        cmocka_unit_test(a_sub_group_larger_than_a_warp_does_not_build),
    };
    return RUN_TESTS(tests);
}
