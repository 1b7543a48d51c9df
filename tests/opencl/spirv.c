/* Programs from SPIR-V. */
#include <stdio.h>
#include <string.h>

#include "support.h"

static cl_kernel kernel_of(cl_program program)
{
    if (clBuildProgram(program, 0, NULL, NULL, NULL, NULL) != CL_SUCCESS)
        fail_msg("%s", log_of(program));
    return clCreateKernel(program, "run", NULL);
}

TEST(address_spaces_images_and_atomics_are_translated)
{
    static char module[1 << 16];
    FILE *file = fopen(SPIRV_MODULE, "rbe");
    if (!file)
        abort();
    size_t bytes = fread(module, 1, sizeof module, file);
    fclose(file);
    cl_kernel kernel = kernel_of(clCreateProgramWithIL(context, module, bytes, NULL));
    cl_int totals[3] = {0};
    cl_mem image = clCreateImage(context, CL_MEM_COPY_HOST_PTR, &(cl_image_format){CL_R, CL_SIGNED_INT32},
                                 &(cl_image_desc){CL_MEM_OBJECT_IMAGE2D, 2, 1, .image_row_pitch = 0},
                                 (cl_int[]){7, 2}, NULL);
    cl_sampler sampler =
        clCreateSampler(context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, NULL);
    pass(kernel, 0, totals, sizeof totals);
    OK(clSetKernelArg(kernel, 1, sizeof(cl_int[64]), NULL));
    OK(clSetKernelArg(kernel, 2, sizeof(cl_mem), &image));
    OK(clSetKernelArg(kernel, 3, sizeof(cl_sampler), &sampler));
    run(kernel, 1, SIZES(128), SIZES(64));
    assert_memory_equal(totals, ((cl_int[]){2 * (5 + 64 * 12), 32 * 1111, -1}), sizeof totals);
}

#define OP(code, ...) (uint32_t)(sizeof((uint32_t[]){__VA_ARGS__}) / 4 + 1) << 16 | (code), __VA_ARGS__

/* It stores a specialization constant of 64 bits. */
static const uint32_t store_constant[] = {
    0x7230203,
    0x10000,
    0,
    10,
    0, /* the header */
    OP(17, 4),
    OP(17, 6),
    OP(17, 11),             /* capabilities */
    OP(14, 2, 2),           /* the memory model */
    OP(15, 6, 1, 0x6e7572), /* %1 is the kernel "run" */
    OP(71, 2, 1, 77),       /* %2 has the id 77 */
    OP(19, 3),
    OP(21, 4, 64, 0),
    OP(32, 5, 5, 4),
    OP(33, 6, 3, 5),      /* types */
    OP(50, 4, 2, 123, 0), /* %2 = 123 */
    OP(54, 3, 1, 0, 6),
    OP(55, 5, 7),
    OP(248, 8), /* the function, its parameter and its block */
    OP(62, 7, 2),
    0x100fd,
    0x10038, /* the store, and the end */
};

static cl_long result_of(cl_program program)
{
    cl_long result = 0;
    cl_kernel kernel = kernel_of(program);
    pass(kernel, 0, &result, sizeof result);
    run(kernel, 1, SIZES(1), NULL);
    OK(clReleaseKernel(kernel));
    return result;
}

TEST(constants_are_specialized_for_the_next_build)
{
    cl_program program = clCreateProgramWithIL(context, store_constant, sizeof store_constant, NULL);
    assert_int_equal(result_of(program), 123);
    OK(clSetProgramSpecializationConstant(program, 77, sizeof(cl_long), &(cl_long){-5}));
    assert_int_equal(clSetProgramSpecializationConstant(program, 77, sizeof(cl_int), &(cl_int){0}),
                     CL_INVALID_VALUE);
    assert_int_equal(clSetProgramSpecializationConstant(program, 78, sizeof(cl_long), &(cl_long){0}),
                     CL_INVALID_SPEC_ID);
    assert_int_equal(result_of(program), -5);
    uint32_t kept[COUNT(store_constant)];
    OK(clGetProgramInfo(program, CL_PROGRAM_IL, sizeof kept, kept, NULL));
    assert_memory_equal(kept, store_constant, sizeof kept);
}

TEST(a_damaged_module_gets_an_error_code)
{
    REFUSED(
        clCreateProgramWithIL(context, store_constant, sizeof store_constant - 3 * sizeof(uint32_t), &status),
        CL_INVALID_VALUE);
    REFUSED(clCreateProgramWithIL(context, store_constant + 1, 64, &status), CL_INVALID_VALUE);
    uint32_t module[COUNT(store_constant)];
    memcpy(module, store_constant, sizeof module);
    module[COUNT(module) - 3] = 9; /* nothing defines what is stored */
    cl_program program = clCreateProgramWithIL(context, module, sizeof module, NULL);
    assert_int_equal(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), CL_BUILD_PROGRAM_FAILURE);
}

int main(void)
{
    enum { SKIPPED = 77 };
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(address_spaces_images_and_atomics_are_translated),
        cmocka_unit_test(constants_are_specialized_for_the_next_build),
        cmocka_unit_test(a_damaged_module_gets_an_error_code),
    };
    size_t bytes = 0;
    open_device(NULL);
    clGetDeviceInfo(device, CL_DEVICE_ILS_WITH_VERSION, 0, NULL, &bytes);
    return bytes ? RUN_TESTS(tests) : SKIPPED;
}
