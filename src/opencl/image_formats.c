#include "opencl/image_formats.h"

#include "opencl/context.h"
#include "opencl/platform.h"

/* What a type is, and which of those an order takes. */
enum { OF_BYTES = 1, AS_REALS = 2, FOR_DEPTH = 4, ANY_TYPE = 8 };

static const struct channel_type {
    cl_channel_type name;
    uint8_t shift, kind;
    bool is_normalized;
    uint8_t uses;
} types[] = {
    {CL_SNORM_INT8, 0, HEDDLE_CHANNEL_SIGNED, true, OF_BYTES | AS_REALS},
    {CL_SNORM_INT16, 1, HEDDLE_CHANNEL_SIGNED, true, AS_REALS},
    {CL_UNORM_INT8, 0, HEDDLE_CHANNEL_UNSIGNED, true, OF_BYTES | AS_REALS},
    {CL_UNORM_INT16, 1, HEDDLE_CHANNEL_UNSIGNED, true, AS_REALS | FOR_DEPTH},
    {CL_SIGNED_INT8, 0, HEDDLE_CHANNEL_SIGNED, false, OF_BYTES},
    {CL_SIGNED_INT16, 1, HEDDLE_CHANNEL_SIGNED, false, 0},
    {CL_SIGNED_INT32, 2, HEDDLE_CHANNEL_SIGNED, false, 0},
    {CL_UNSIGNED_INT8, 0, HEDDLE_CHANNEL_UNSIGNED, false, OF_BYTES},
    {CL_UNSIGNED_INT16, 1, HEDDLE_CHANNEL_UNSIGNED, false, 0},
    {CL_UNSIGNED_INT32, 2, HEDDLE_CHANNEL_UNSIGNED, false, 0},
    {CL_HALF_FLOAT, 1, HEDDLE_CHANNEL_FLOAT, false, AS_REALS},
    {CL_FLOAT, 2, HEDDLE_CHANNEL_FLOAT, false, AS_REALS | FOR_DEPTH},
};

#define NONE HEDDLE_NO_CHANNEL
#define SOURCES(red, green, blue, alpha) ((red) | (green) << 2 | (blue) << 4 | (alpha) << 6)

static const struct channel_order {
    cl_channel_order name;
    uint8_t channels, sources, takes;
} orders[] = {
    {CL_R, 1, SOURCES(0, NONE, NONE, NONE), ANY_TYPE},
    {CL_A, 1, SOURCES(NONE, NONE, NONE, 0), ANY_TYPE},
    {CL_RG, 2, SOURCES(0, 1, NONE, NONE), ANY_TYPE},
    {CL_RA, 2, SOURCES(0, NONE, NONE, 1), ANY_TYPE},
    {CL_RGBA, 4, SOURCES(0, 1, 2, 3), ANY_TYPE},
    {CL_BGRA, 4, SOURCES(2, 1, 0, 3), OF_BYTES},
    {CL_ARGB, 4, SOURCES(1, 2, 3, 0), OF_BYTES},
    {CL_ABGR, 4, SOURCES(3, 2, 1, 0), OF_BYTES},
    {CL_INTENSITY, 1, SOURCES(0, 0, 0, 0), AS_REALS},
    {CL_LUMINANCE, 1, SOURCES(0, 0, 0, NONE), AS_REALS},
    {CL_DEPTH, 1, SOURCES(0, NONE, NONE, NONE), FOR_DEPTH},
};

static bool go_together(const struct channel_order *order, const struct channel_type *type,
                        cl_mem_object_type shape)
{
    bool is_flat = shape == CL_MEM_OBJECT_IMAGE2D || shape == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    return order->takes & (type->uses | ANY_TYPE) && (is_flat || order->name != CL_DEPTH);
}

cl_int read_image_format(const cl_image_format *given, cl_mem_object_type type,
                         struct heddle_texel_format *format)
{
    REQUIRE(given && given->image_channel_order >= CL_R && given->image_channel_order <= CL_ABGR &&
                given->image_channel_data_type >= CL_SNORM_INT8 &&
                given->image_channel_data_type <= CL_UNORM_INT_101010_2,
            CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
            "the format is null, or has no order or no type of OpenCL's.");
    for (const struct channel_order *order = orders; order < orders + COUNT_OF(orders); order++) {
        for (const struct channel_type *of = types; of < types + COUNT_OF(types); of++) {
            if (order->name != given->image_channel_order || of->name != given->image_channel_data_type ||
                !go_together(order, of, type))
                continue;
            *format = (struct heddle_texel_format){of->shift, of->kind, of->is_normalized,
                                                   order->channels - 1, order->sources};
            return CL_SUCCESS;
        }
    }
    return REFUSAL(CL_IMAGE_FORMAT_NOT_SUPPORTED,
                   "there is no such image with the order 0x%x and the type 0x%x.",
                   given->image_channel_order, given->image_channel_data_type);
}

cl_int clGetSupportedImageFormats(cl_context context, cl_mem_flags flags, cl_mem_object_type type,
                                  cl_uint room, cl_image_format *formats, cl_uint *count_place)
{
    (void)flags;
    REQUIRE_CONTEXT(context);
    REQUIRE(room > 0 || !formats, CL_INVALID_VALUE, "the list has room for 0 entries.");
    REQUIRE(is_image_type(type), CL_INVALID_VALUE, "0x%x is no type of image.", type);
    cl_uint count = 0;
    for (const struct channel_order *order = orders; is_cpu() && order < orders + COUNT_OF(orders); order++) {
        for (const struct channel_type *of = types; of < types + COUNT_OF(types); of++) {
            if (!go_together(order, of, type))
                continue;
            if (formats && count < room)
                formats[count] = (cl_image_format){order->name, of->name};
            count++;
        }
    }
    if (count_place)
        *count_place = count;
    return CL_SUCCESS;
}
