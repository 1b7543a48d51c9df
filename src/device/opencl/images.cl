/* The image functions, for each type of image, on those of device/cpu/opencl_images.c. */
#include "overloads.clh"

uint4 __heddle_read_image(ulong slot, ulong sampler, int dimensions, int x, int y, int z);
uint4 __heddle_filter_image(ulong slot, ulong sampler, int dimensions, float x, float y, float z);
void __heddle_write_image(ulong slot, int x, int y, int z, uint4 value);
int __heddle_image_size(ulong slot, int axis);
int __heddle_image_order(ulong slot);
int __heddle_image_type(ulong slot);
ulong __heddle_sampler_slot(uint bits);

#define EXPANDED_BUILT_IN BUILT_IN __attribute__((always_inline))

/* clang calls it for a sampler that the source declares. */
__attribute__((always_inline)) constant void *__translate_sampler_initializer(uint bits)
{
    return (constant void *)__heddle_sampler_slot(bits);
}

/* From a call's coordinates to x, y and z. */
#define IN_LINE(at) at, 0, 0
#define IN_LINES(at) at.x, 0, at.y
#define IN_PLANE(at) at.x, at.y, 0
#define IN_SPACE(at) at.x, at.y, at.z

/* From and to the four words of a texel. */
#define WIDEN_float4 as_uint4
#define WIDEN_int4 as_uint4
#define WIDEN_uint4
#define WIDEN_half4(value) as_uint4(__builtin_convertvector(value, float4))
#define WIDEN_float(value) (uint4)(as_uint(value))
#define NARROW_float4 as_float4
#define NARROW_int4 as_int4
#define NARROW_uint4
#define NARROW_half4(texel) __builtin_convertvector(as_float4(texel), half4)
#define NARROW_float(texel) as_float((texel).x)

#define READ(suffix, type, access, image_type, width, place, dimensions)                     \
    EXPANDED_BUILT_IN type read_image##suffix(access image_type image, int##width at)        \
    {                                                                                        \
        return NARROW_##type(__heddle_read_image(SLOT_OF(image), 0, dimensions, place(at))); \
    }
#define WRITE(suffix, type, access, image_type, width, place, dimensions)                          \
    EXPANDED_BUILT_IN void write_image##suffix(access image_type image, int##width at, type value) \
    {                                                                                              \
        __heddle_write_image(SLOT_OF(image), place(at), WIDEN_##type(value));                      \
    }
#define WITHOUT_SAMPLER(suffix, type, ...)       \
    READ(suffix, type, read_only, __VA_ARGS__)   \
    READ(suffix, type, read_write, __VA_ARGS__)  \
    WRITE(suffix, type, write_only, __VA_ARGS__) \
    WRITE(suffix, type, read_write, __VA_ARGS__)
#define ALL_ACCESSES(suffix, type, image_type, width, place, dimensions)                                    \
    WITHOUT_SAMPLER(suffix, type, image_type, width, place, dimensions)                                     \
    EXPANDED_BUILT_IN type read_image##suffix(read_only image_type image, sampler_t sampler, int##width at) \
    {                                                                                                       \
        return NARROW_##type(__heddle_read_image(SLOT_OF(image), SLOT_OF(sampler), dimensions, place(at))); \
    }                                                                                                       \
    EXPANDED_BUILT_IN type read_image##suffix(read_only image_type image, sampler_t sampler,                \
                                              float##width at)                                              \
    {                                                                                                       \
        return NARROW_##type(                                                                               \
            __heddle_filter_image(SLOT_OF(image), SLOT_OF(sampler), dimensions, place(at)));                \
    }
#define FOR_COLORS(define, ...)                                                                \
    define(f, float4, __VA_ARGS__) define(i, int4, __VA_ARGS__) define(ui, uint4, __VA_ARGS__) \
        define(h, half4, __VA_ARGS__)

FOR_COLORS(ALL_ACCESSES, image1d_t, , IN_LINE, 1)
FOR_COLORS(WITHOUT_SAMPLER, image1d_buffer_t, , IN_LINE, 1)
FOR_COLORS(ALL_ACCESSES, image1d_array_t, 2, IN_LINES, 1)
FOR_COLORS(ALL_ACCESSES, image2d_t, 2, IN_PLANE, 2)
FOR_COLORS(ALL_ACCESSES, image2d_array_t, 4, IN_SPACE, 2)
FOR_COLORS(ALL_ACCESSES, image3d_t, 4, IN_SPACE, 3)
ALL_ACCESSES(f, float, image2d_depth_t, 2, IN_PLANE, 2)
ALL_ACCESSES(f, float, image2d_array_depth_t, 4, IN_SPACE, 2)

/* Queries */

#define SIZE(axis) __heddle_image_size(SLOT_OF(image), axis)
#define QUERY_WITH(access, image_type, type, name, answer)           \
    EXPANDED_BUILT_IN type get_image_##name(access image_type image) \
    {                                                                \
        return answer;                                               \
    }
#define QUERY(...) \
    QUERY_WITH(read_only, __VA_ARGS__) QUERY_WITH(write_only, __VA_ARGS__) QUERY_WITH(read_write, __VA_ARGS__)
#define LINE_QUERIES(image_type)                                                \
    QUERY(image_type, int, width, SIZE(0))                                      \
    QUERY(image_type, int, channel_order, __heddle_image_order(SLOT_OF(image))) \
    QUERY(image_type, int, channel_data_type, __heddle_image_type(SLOT_OF(image)))
#define PLANE_QUERIES(image_type)           \
    LINE_QUERIES(image_type)                \
    QUERY(image_type, int, height, SIZE(1)) \
    QUERY(image_type, int2, dim, ((int2)(SIZE(0), SIZE(1))))

LINE_QUERIES(image1d_t)
LINE_QUERIES(image1d_buffer_t)
LINE_QUERIES(image1d_array_t)
LINE_QUERIES(image3d_t)
PLANE_QUERIES(image2d_t)
PLANE_QUERIES(image2d_depth_t)
PLANE_QUERIES(image2d_array_t)
PLANE_QUERIES(image2d_array_depth_t)
QUERY(image1d_array_t, size_t, array_size, (size_t)SIZE(2))
QUERY(image2d_array_t, size_t, array_size, (size_t)SIZE(2))
QUERY(image2d_array_depth_t, size_t, array_size, (size_t)SIZE(2))
QUERY(image3d_t, int, height, SIZE(1))
QUERY(image3d_t, int, depth, SIZE(2))
QUERY(image3d_t, int4, dim, ((int4)(SIZE(0), SIZE(1), SIZE(2), 0)))
