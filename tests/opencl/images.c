/* Images and samplers. */
#include <math.h>
#include <string.h>

#include "support.h"

enum { WIDTH = 37, HEIGHT = 5, DEPTH = 3 };

static cl_mem create(cl_channel_order order, cl_channel_type type, cl_image_desc shape, cl_mem_flags flags,
                     void *host)
{
    cl_mem image = clCreateImage(context, flags, &(cl_image_format){order, type}, &shape, host, NULL);
    assert_non_null(image);
    return image;
}

static cl_image_desc plane(void)
{
    return (cl_image_desc){CL_MEM_OBJECT_IMAGE2D, WIDTH, HEIGHT, .image_row_pitch = 0};
}

static void set(cl_kernel kernel, cl_uint index, void *handle)
{
    OK(clSetKernelArg(kernel, index, sizeof handle, (void *)&handle));
}

/* More than get code of their own, so that the last run on the code for any format. */
static const struct {
    cl_image_format format;
    cl_uint color[4]; /* as floats or integers */
    cl_uchar texel[16];
    cl_uint read[4];
} samples[] = {
    {{CL_RGBA, CL_UNORM_INT8},
     {0x3f000000, 0xbf800000, 0x40000000, 0x7fc00000},
     {128, 0, 255, 0},
     {0x3f008081, 0, 0x3f800000, 0}},
    {{CL_R, CL_HALF_FLOAT}, {0x3fc00000, 1, 1, 1}, {0, 0x3e}, {0x3fc00000, 0, 0, 0x3f800000}},
    {{CL_RG, CL_SIGNED_INT16}, {-70000U, 70000, 1, 1}, {0, 0x80, 0xff, 0x7f}, {-32768U, 32767, 0, 1}},
    {{CL_BGRA, CL_UNSIGNED_INT8}, {1, 2, 300, 4}, {255, 2, 1, 4}, {1, 2, 255, 4}},
    {{CL_A, CL_SNORM_INT8}, {0, 0, 0, 0xc0000000}, {0x80}, {0, 0, 0, 0xbf800000}},
    {{CL_INTENSITY, CL_FLOAT},
     {0x40000000, 0, 0, 0},
     {0, 0, 0, 0x40},
     {0x40000000, 0x40000000, 0x40000000, 0x40000000}},
    {{CL_LUMINANCE, CL_UNORM_INT16},
     {0x3f800000, 0, 0, 0},
     {255, 255},
     {0x3f800000, 0x3f800000, 0x3f800000, 0x3f800000}},
    {{CL_ARGB, CL_SIGNED_INT8}, {1, 2, -3U, 4}, {4, 1, 2, 253}, {1, 2, -3U, 4}},
    {{CL_RA, CL_UNSIGNED_INT32}, {7, 1, 1, 9}, {7, 0, 0, 0, 9}, {7, 0, 0, 9}},
    {{CL_ABGR, CL_UNORM_INT8},
     {0x3f800000, 0, 0, 0x3f000000},
     {128, 0, 0, 255},
     {0x3f800000, 0, 0, 0x3f008081}},
    {{CL_RG, CL_HALF_FLOAT},
     {0x3fc00000, 0xc0000000, 1, 1},
     {0, 0x3e, 0, 0xc0},
     {0x3fc00000, 0xc0000000, 0, 0x3f800000}},
};

TEST(formats_convert_in_kernels_and_in_fills)
{
    cl_kernel kernel = build(
        SOURCE(kernel void run(read_write image2d_t image, uint4 color, int is_real, global uint4 *out) {
            int2 at = (int2)(get_global_id(0), get_global_id(1));
            if (is_real)
                write_imagef(image, at, as_float4(color));
            else
                write_imageui(image, at, color);
            atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);
            if (all(at == get_image_dim(image) - 1))
                *out = is_real ? as_uint4(read_imagef(image, at)) : read_imageui(image, at);
        }),
        "-cl-std=CL3.0");
    for (size_t i = 0; i < COUNT(samples); i++) {
        cl_channel_type type = samples[i].format.image_channel_data_type;
        cl_mem written = create(samples[i].format.image_channel_order, type, plane(), 0, NULL);
        cl_mem filled = create(samples[i].format.image_channel_order, type, plane(), 0, NULL);
        cl_uint4 read;
        set(kernel, 0, written);
        OK(clSetKernelArg(kernel, 1, sizeof(cl_uint4), samples[i].color));
        OK(clSetKernelArg(kernel, 2, sizeof(int), &(int){type < CL_SIGNED_INT8 || type > CL_UNSIGNED_INT32}));
        pass(kernel, 3, &read, sizeof read);
        /* Some of the writes are outside. */
        run(kernel, 2, SIZES(64, HEIGHT + 1), NULL);
        assert_memory_equal(&read, samples[i].read, sizeof read);
        OK(clEnqueueFillImage(queue, filled, samples[i].color, SIZES(1, 1, 0), SIZES(3, 2, 1), NO_EVENTS));
        for (int turn = 0; turn < 2; turn++) {
            cl_uchar texel[16] = {0};
            OK(clEnqueueReadImage(queue, turn ? filled : written, CL_TRUE, SIZES(3, 2, 0), SIZES(1, 1, 1), 0,
                                  0, texel, NO_EVENTS));
            assert_memory_equal(texel, samples[i].texel, sizeof texel);
        }
    }
}

/* The specification's formulas, for one axis. -1 stands for the border. */
static int address(cl_addressing_mode mode, int index, int size)
{
    if (mode == CL_ADDRESS_REPEAT)
        return (index % size + size) % size;
    if (mode == CL_ADDRESS_MIRRORED_REPEAT) {
        index = address(CL_ADDRESS_REPEAT, index, 2 * size);
        return index < size ? index : 2 * size - 1 - index;
    }
    if (index >= 0 && index < size)
        return index;
    return mode == CL_ADDRESS_CLAMP ? -1 : index < 0 ? 0 : size - 1;
}

static float volume[DEPTH][HEIGHT][WIDTH];

static double sample(cl_addressing_mode mode, bool is_linear, const float place[3])
{
    const int size[] = {WIDTH, HEIGHT, DEPTH};
    double sum = 0;
    for (int corner = 0; corner < (is_linear ? 8 : 1); corner++) {
        int at[3];
        double weight = 1;
        for (int axis = 0; axis < 3; axis++) {
            double u = (double)place[axis] * size[axis] - (is_linear ? 0.5 : 0),
                   share = is_linear ? u - floor(u) : 0;
            at[axis] = address(mode, (int)floor(u) + (corner >> axis & 1), size[axis]);
            weight *= corner >> axis & 1 ? share : 1 - share;
        }
        sum += at[0] < 0 || at[1] < 0 || at[2] < 0 ? 0 : weight * volume[at[2]][at[1]][at[0]];
    }
    return sum;
}

TEST(samplers_address_and_filter)
{
    enum { PLACES = 200 };
    static cl_float4 places[PLACES];
    static float results[PLACES];
    for (int i = 0; i < WIDTH * HEIGHT * DEPTH; i++)
        volume[i / WIDTH / HEIGHT][i / WIDTH % HEIGHT][i % WIDTH] = (float)(i * 7 % 31 + 1);
    for (int i = 0; i < 4 * PLACES; i++)
        places[i / 4].s[i % 4] = (float)(i * 37 % 101 * 2 + 1) / 128 - 0.25f;
    cl_kernel kernel = build(SOURCE(kernel void run(image3d_t image, sampler_t sampler,
                                                    global float4 * places, global float *results) {
                                 results[get_global_id(0)] =
                                     read_imagef(image, sampler, places[get_global_id(0)]).x;
                             }),
                             NULL);
    set(kernel, 0,
        create(CL_R, CL_FLOAT,
               (cl_image_desc){CL_MEM_OBJECT_IMAGE3D, WIDTH, HEIGHT, DEPTH, .image_row_pitch = 0},
               CL_MEM_USE_HOST_PTR, volume));
    pass(kernel, 2, places, sizeof places);
    pass(kernel, 3, results, sizeof results);
    const cl_addressing_mode modes[] = {CL_ADDRESS_CLAMP_TO_EDGE, CL_ADDRESS_CLAMP, CL_ADDRESS_REPEAT,
                                        CL_ADDRESS_MIRRORED_REPEAT};
    for (size_t turn = 0; turn < 2 * COUNT(modes); turn++) {
        cl_sampler sampler = clCreateSampler(context, CL_TRUE, modes[turn / 2],
                                             turn % 2 ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, NULL);
        set(kernel, 1, sampler);
        run(kernel, 1, SIZES(PLACES), NULL);
        for (int i = 0; i < PLACES; i++)
            assert_float_equal(results[i], sample(modes[turn / 2], turn % 2, places[i].s), 1e-4);
        OK(clReleaseSampler(sampler));
    }
}

TEST(layers_and_buffers_are_images_too)
{
    cl_int lines[3][8] = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}}, results[4];
    cl_kernel kernel =
        build(SOURCE(kernel void run(image1d_array_t lines, write_only image1d_buffer_t out) {
                  const sampler_t edge =
                      CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST | CLK_NORMALIZED_COORDS_FALSE;
                  write_imagei(out, 0, read_imagei(lines, edge, (int2)(5, 1)));
                  write_imagei(out, 1, read_imagei(lines, edge, (float2)(0.5f, 1.6f)));
                  write_imagei(out, 2, (int4)(get_image_array_size(lines) * 100 + get_image_width(out)));
                  write_imagei(out, 3, (int4)(get_image_channel_data_type(lines)));
              }),
              NULL);
    set(kernel, 0,
        create(CL_R, CL_SIGNED_INT32,
               (cl_image_desc){CL_MEM_OBJECT_IMAGE1D_ARRAY, 3, .image_array_size = 3,
                               .image_slice_pitch = sizeof *lines},
               CL_MEM_COPY_HOST_PTR, lines));
    set(kernel, 1,
        create(CL_R, CL_SIGNED_INT32,
               (cl_image_desc){CL_MEM_OBJECT_IMAGE1D_BUFFER, 4, .buffer = wrap(results, sizeof results)}, 0,
               NULL));
    run(kernel, 1, SIZES(1), NULL);
    assert_memory_equal(results, ((cl_int[]){6, 7, 304, CL_SIGNED_INT32}), sizeof results);
}

TEST(transfers_follow_pitches)
{
    cl_uchar rows[2][8] = {"abc", "def"}, packed[6];
    cl_mem first = create(CL_R, CL_UNORM_INT8, plane(), 0, NULL),
           second = create(CL_R, CL_UNORM_INT8, plane(), 0, NULL);
    const size_t region[] = {3, 2, 1};
    OK(clEnqueueWriteImage(queue, first, CL_FALSE, SIZES(1, 1, 0), region, sizeof *rows, 0, rows, NO_EVENTS));
    OK(clEnqueueCopyImage(queue, first, second, SIZES(1, 1, 0), SIZES(30, 3, 0), region, NO_EVENTS));
    size_t pitch;
    char *mapped = clEnqueueMapImage(queue, second, CL_TRUE, CL_MAP_WRITE, SIZES(30, 3, 0), region, &pitch,
                                     NULL, NO_EVENTS, NULL);
    REFUSED(clEnqueueMapImage(queue, second, CL_TRUE, CL_MAP_WRITE, SIZES(28, 2, 0), region, &pitch, NULL,
                              NO_EVENTS, &status),
            CL_INVALID_OPERATION);
    mapped[pitch + 1] = 'E';
    OK(clEnqueueUnmapMemObject(queue, second, mapped, NO_EVENTS));
    OK(clEnqueueCopyImageToBuffer(queue, second, wrap(packed, sizeof packed), SIZES(30, 3, 0), region, 0,
                                  NO_EVENTS));
    OK(clFinish(queue));
    assert_memory_equal(packed, "abcdEf", sizeof packed);

    assert_int_equal(
        clEnqueueCopyImage(queue, first, first, SIZES(1, 1, 0), SIZES(3, 2, 0), region, NO_EVENTS),
        CL_MEM_COPY_OVERLAP);
    assert_int_equal(
        clEnqueueReadImage(queue, first, CL_TRUE, SIZES(WIDTH - 2, 0, 0), region, 0, 0, packed, NO_EVENTS),
        CL_INVALID_VALUE);
    assert_int_equal(clEnqueueReadBuffer(queue, first, CL_TRUE, 0, 1, packed, NO_EVENTS),
                     CL_INVALID_MEM_OBJECT);
}

TEST(bad_descriptions_are_refused)
{
    const cl_image_format format = {CL_RGBA, CL_FLOAT};
    cl_image_desc shape = plane();
    REFUSED(clCreateImage(context, 0, &(cl_image_format){CL_BGRA, CL_FLOAT}, &shape, NULL, &status),
            CL_IMAGE_FORMAT_NOT_SUPPORTED);
    REFUSED(clCreateImage(context, 0, NULL, &shape, NULL, &status), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
    shape.buffer = clCreateBuffer(context, 0, 16, NULL, NULL);
    REFUSED(clCreateImage(context, 0, &format, &shape, NULL, &status), CL_INVALID_IMAGE_DESCRIPTOR);
    shape.image_height = SIZE_MAX;
    REFUSED(clCreateImage(context, 0, &format, &shape, NULL, &status), CL_INVALID_IMAGE_SIZE);
    REFUSED(clCreateSampler(context, CL_TRUE, CL_FILTER_LINEAR, CL_FILTER_LINEAR, &status), CL_INVALID_VALUE);

    cl_kernel kernel = build("kernel void run(write_only image2d_t image) {}", NULL);
    cl_mem constant = create(CL_R, CL_FLOAT, plane(), CL_MEM_READ_ONLY, NULL);
    assert_int_equal(clSetKernelArg(kernel, 0, sizeof(cl_mem), &constant), CL_INVALID_ARG_VALUE);
    assert_int_equal(clSetKernelArg(kernel, 0, sizeof(cl_mem), &shape.buffer), CL_INVALID_MEM_OBJECT);
    assert_int_equal(ASK(cl_uint, clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_ACCESS_QUALIFIER),
                     CL_KERNEL_ARG_ACCESS_WRITE_ONLY);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(formats_convert_in_kernels_and_in_fills),
        cmocka_unit_test(samplers_address_and_filter),
        cmocka_unit_test(layers_and_buffers_are_images_too),
        cmocka_unit_test(transfers_follow_pitches),
        cmocka_unit_test(bad_descriptions_are_refused),
    };
    return RUN_TESTS(tests);
}
