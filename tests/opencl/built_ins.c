/* OpenCL C's built-in functions, above all those that are Heddle's own. */
#include <unistd.h>

#include "support.h"

TEST(kernels_find_their_results_right)
{
    run_checking_kernels("built_ins.cl");
}

TEST(printf_has_vectors_and_is_flushed)
{
    cl_kernel kernel =
        build("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" SOURCE(kernel void run(global int *result) {
                  *result =
                      printf("%s %c %.1f|%.1v4hlf|%#v3hhx|%v2ld|%4v2hd|%.0v16lf|%.1v2hf|%d\n", "text", 'c',
                             0.5f, (float4)(1, 2, 3, 4), (uchar3)(1, 2, 255), (long2)(-1, 1L << 40),
                             (short2)(-3, 4), (double16)(7), (half2)(1.5h, -2), 9);
              }),
              NULL);
    int result = -1;
    pass(kernel, 0, &result, sizeof result);
    begin_capture(STDOUT_FILENO);
    run(kernel, 1, SIZES(1), NULL);
    assert_string_equal(end_capture(), "text c 0.5|1.0,2.0,3.0,4.0|0x1,0x2,0xff|-1,1099511627776|  -3,   4|"
                                       "7,7,7,7,7,7,7,7,7,7,7,7,7,7,7,7|1.5,-2.0|9\n");
    assert_int_equal(result, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernels_find_their_results_right),
        cmocka_unit_test(printf_has_vectors_and_is_flushed),
    };
    return RUN_TESTS(tests);
}
