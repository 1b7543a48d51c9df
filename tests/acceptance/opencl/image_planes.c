// Inverts a one-channel 8-bit image into another, shifted by a pixel, through a sampler that clamps to the
// edge. CL_R with CL_UNORM_INT8 is among the formats of every device with images; video filters work on such
// planes.
#include "harness.h"

static const char source[] = SOURCE(
    constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    kernel void run(read_only image2d_t from, write_only image2d_t to) {
        int2 at = (int2)(get_global_id(0), get_global_id(1));
        if (all(at < get_image_dim(to)))
            write_imagef(to, at, 1.0f - read_imagef(from, nearest, at + (int2)(1, -1)));
    });

enum { WIDTH = 37, HEIGHT = 11 };
static unsigned char in[HEIGHT][WIDTH], out[HEIGHT][WIDTH];

static cl_mem plane(cl_mem_flags flags, void *host)
{
    cl_int status;
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = WIDTH, .image_height = HEIGHT};
    cl_mem image =
        clCreateImage(context, flags, &(cl_image_format){CL_R, CL_UNORM_INT8}, &shape, host, &status);
    check_status(status, "clCreateImage");
    return image;
}

int main(void)
{
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            in[y][x] = x * 7 + y * 31;
    open_device();
    cl_mem from = plane(CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, in), to = plane(CL_MEM_WRITE_ONLY, NULL);
    build(NULL, source, "");
    pass_value(&from, sizeof from);
    pass_value(&to, sizeof to);
    launch(2, NULL, SIZES(48, 16), NULL);
    CHECK(clEnqueueReadImage(queue, to, CL_TRUE, SIZES(0, 0, 0), SIZES(WIDTH, HEIGHT, 1), 0, 0, out, 0, NULL,
                             NULL));
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            expect("out", y * WIDTH + x, out[y][x], 255 - in[y ? y - 1 : 0][x + 1 < WIDTH ? x + 1 : x]);
    return bad != 0;
}
