/* OpenCL on a device whose memory the host cannot address. */
#include <string.h>

#include "opencl/support.h"

enum { WORDS = 1000, PART = 32 };

static void add_one(cl_mem buffer, size_t words)
{
    cl_kernel kernel = build("kernel void run(global int *words) { words[get_global_id(0)]++; }", NULL);
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    run(kernel, 1, &words, NULL);
}

static int *map(cl_mem buffer, cl_map_flags flags, size_t first, size_t words)
{
    return clEnqueueMapBuffer(queue, buffer, CL_TRUE, flags, first * sizeof(int), words * sizeof(int),
                              NO_EVENTS, NULL);
}

TEST(the_device_is_a_gpu)
{
    assert_int_equal(ASK(cl_device_type, clGetDeviceInfo, device, CL_DEVICE_TYPE), CL_DEVICE_TYPE_GPU);
    assert_false(ASK(cl_bool, clGetDeviceInfo, device, CL_DEVICE_HOST_UNIFIED_MEMORY));
    assert_int_equal(ASK(cl_uint, clGetDeviceInfo, device, CL_DEVICE_MAX_CLOCK_FREQUENCY), 1500);
    assert_int_equal(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 0, NULL, &(cl_uint){0}),
                     CL_DEVICE_NOT_FOUND);
}

TEST(it_lacks_what_needs_the_hosts_memory)
{
    char extensions[4096];
    OK(clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, sizeof extensions, extensions, NULL));
    assert_true(strstr(extensions, "cl_khr_fp16") && !strstr(extensions, "image") &&
                !strstr(extensions, "intel"));
    assert_false(ASK(cl_bool, clGetDeviceInfo, device, CL_DEVICE_IMAGE_SUPPORT));
    assert_false(ASK(cl_bitfield, clGetDeviceInfo, device, CL_DEVICE_SVM_CAPABILITIES));
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE1D, .image_width = 1};
    REFUSED(clCreateImage(context, 0, &(cl_image_format){CL_R, CL_FLOAT}, &shape, NULL, &status),
            CL_INVALID_OPERATION);
    REFUSED(clCreateSamplerWithProperties(context, NULL, &status), CL_INVALID_OPERATION);
    assert_null(clSVMAlloc(context, 0, 4, 0));
    build("#if defined __IMAGE_SUPPORT__ || defined __opencl_c_images\n#error\n#endif\nkernel void run(void) "
          "{}",
          "-cl-std=CL3.0");
}

TEST(the_programs_memory_is_up_to_date_while_it_is_mapped)
{
    int words[WORDS] = {[PART + 1] = 10};
    cl_mem whole = wrap(words, sizeof words);
    cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                    &(cl_buffer_region){PART * sizeof(int), PART * sizeof(int)}, NULL);
    assert_ptr_equal(ASK(void *, clGetMemObjectInfo, part, CL_MEM_HOST_PTR), words + PART);
    add_one(whole, WORDS);
    int *mapped = map(part, CL_MAP_WRITE, 1, 2);
    assert_ptr_equal(mapped, words + PART + 1);
    assert_true(mapped[0] == 11 && mapped[1] == 1);
    mapped[1] = 20;
    OK(clEnqueueUnmapMemObject(queue, part, mapped, NO_EVENTS));
    add_one(part, PART);
    fetch(whole);
    assert_memory_equal(words + PART - 1, ((int[]){1, 2, 12, 21, 2}), sizeof(int[5]));
}

TEST(only_a_mapping_for_writing_goes_back)
{
    cl_mem buffer = clCreateBuffer(context, 0, sizeof(int[WORDS]), NULL, NULL);
    OK(clEnqueueFillBuffer(queue, buffer, &(int){7}, sizeof(int), 0, sizeof(int[WORDS]), NO_EVENTS));
    int *written = map(buffer, CL_MAP_WRITE_INVALIDATE_REGION, 0, 1), *read = map(buffer, CL_MAP_READ, 1, 1);
    *written = *read = 8;
    OK(clEnqueueUnmapMemObject(queue, buffer, written, NO_EVENTS));
    OK(clEnqueueUnmapMemObject(queue, buffer, read, NO_EVENTS));
    const int *words = map(buffer, CL_MAP_READ, 0, WORDS);
    for (int i = 0; i < WORDS; i++)
        assert_int_equal(words[i], i ? 7 : 8);
}

TEST(constant_data_is_in_global_memory)
{
    cl_kernel kernel =
        build(SOURCE(
                  typedef struct { int words[40]; } record; constant int primes[] = {2, 3, 5, 7};
                  constant int *constant later = primes + 2;
                  kernel void run(global record * out, constant record * in, int at) {
                      *out = *in;
                      out->words[0] = in->words[at] + primes[at] + later[at] + "text"[at];
                  }),
              NULL);
    int in[40] = {[1] = 1000, [39] = 9}, out[40] = {0};
    pass(kernel, 0, out, sizeof out);
    pass(kernel, 1, in, sizeof in);
    OK(clSetKernelArg(kernel, 2, sizeof(int), &(int){1}));
    run(kernel, 1, SIZES(1), NULL);
    assert_true(out[0] == 1000 + 3 + 7 + 'e' && out[39] == 9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_device_is_a_gpu),
        cmocka_unit_test(it_lacks_what_needs_the_hosts_memory),
        cmocka_unit_test(the_programs_memory_is_up_to_date_while_it_is_mapped),
        cmocka_unit_test(only_a_mapping_for_writing_goes_back),
        cmocka_unit_test(constant_data_is_in_global_memory),
    };
    return RUN_TESTS(tests);
}
