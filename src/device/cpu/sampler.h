/* The sampler behind CUDA's textures and OpenCL's images. A channel comes as the bits of a float or as an
 * integer. All that it branches on is the same for a whole launch, as a rule. */
#ifndef HEDDLE_DEVICE_CPU_SAMPLER_H
#define HEDDLE_DEVICE_CPU_SAMPLER_H

#include "abi/image.h"
#include "device/cpu/primitives.h"

float __heddle_ptx_widen(uint32_t bits, uint32_t exponent_bits, uint32_t fraction_bits);

/* On NVIDIA's GPUs the weights of a filter have 8 bits. */
enum { WEIGHT_STEPS = 256, ALPHA = 3 };

static inline EXPANDED uint32_t bits_of(float x)
{
    return __builtin_bit_cast(uint32_t, x);
}

static inline EXPANDED int32_t clamp(int32_t x, int32_t size)
{
    return __builtin_elementwise_min(__builtin_elementwise_max(x, 0), size - 1);
}

static inline EXPANDED char *row_at(const struct heddle_image *image, int32_t y, int32_t z)
{
    return image->texels + (uint32_t)y * image->row_bytes + (uint32_t)z * image->slice_bytes;
}

static inline EXPANDED uint32_t load_channel(const struct heddle_image *image, uint32_t channel, int32_t x,
                                             int32_t y, int32_t z)
{
    bool is_float = image->kind == HEDDLE_CHANNEL_FLOAT, is_signed = image->kind == HEDDLE_CHANNEL_SIGNED;
    const char *row = row_at(image, y, z);
    uint64_t index = (uint64_t)(uint32_t)x * image->channels + channel;
    uint32_t spare_bits = 32 - 8 * image->channel_bytes;
    if (image->channel_bytes == sizeof(uint32_t))
        return ((const uint32_t *)row)[index];
    uint32_t bits =
        image->channel_bytes == 1 ? ((const uint8_t *)row)[index] : ((const uint16_t *)row)[index];
    if (is_float)
        return bits_of(__heddle_ptx_widen(bits, 5, 10));
    int32_t whole = is_signed ? (int32_t)(bits << spare_bits) >> spare_bits : (int32_t)bits;
    if (!image->normalizes_texels)
        return (uint32_t)whole;
    float share = (float)whole / (float)(int32_t)(UINT32_MAX >> (spare_bits + is_signed));
    return bits_of(share < -1 ? -1 : share);
}

/* For a component that the image lacks. */
static inline EXPANDED uint32_t default_for(const struct heddle_image *image, uint32_t component)
{
    if (component != ALPHA)
        return 0;
    return image->kind == HEDDLE_CHANNEL_FLOAT || image->normalizes_texels ? bits_of(1) : 1;
}

/* The two texels around a coordinate, and the weight of the second. Without a filter, the first holds it. */
struct span {
    int32_t ends[2];
    float weight;
};

static inline EXPANDED struct span span_at(const struct heddle_image *image, int axis, float x,
                                           bool is_between)
{
    int32_t size = image->size[axis];
    enum heddle_addressing addressing = image->addressing[axis];
    if (addressing == HEDDLE_ADDRESS_WRAP) {
        x -= __builtin_elementwise_floor(x);
    } else if (addressing == HEDDLE_ADDRESS_MIRROR) {
        x = __builtin_fabsf(x - 2 * __builtin_elementwise_rint(x / 2));
    }
    x = __builtin_isnan(x) ? 0 : image->has_normalized_coordinates ? x * (float)size : x;
    x = x<-1 ? -1 : x>(float) size + 1 ? (float)size + 1 : x;
    x -= is_between ? 0.5f : 0;
    float first = __builtin_elementwise_floor(x);
    struct span span = {
        {(int32_t)first, (int32_t)first + 1},
        image->is_exact ? x - first : __builtin_elementwise_rint((x - first) * WEIGHT_STEPS) / WEIGHT_STEPS};
    bool wraps = addressing == HEDDLE_ADDRESS_WRAP && (is_between || image->is_exact);
    for (int i = 0; i < 2; i++) {
        int32_t end = span.ends[i];
        end = wraps ? (end < 0 ? end + size : end >= size ? end - size : end) : end;
        span.ends[i] = addressing == HEDDLE_ADDRESS_BORDER ? end : clamp(end, size);
    }
    return span;
}

/* The texels that a filter takes are the corners of a box. The lowest bit of a corner's number is for x. */
struct box {
    struct span across, down, deep;
};

/* `layer` is for an image of fewer than three dimensions. */
static inline EXPANDED struct box box_at(const struct heddle_image *image, int dimensions, float x, float y,
                                         float z, int32_t layer)
{
    const int32_t slice = clamp(layer, image->size[2]);
    bool is_filtered = image->is_filtered;
    return (struct box){span_at(image, 0, x, is_filtered),
                        dimensions > 1 ? span_at(image, 1, y, is_filtered) : (struct span){},
                        dimensions > 2 ? span_at(image, 2, z, is_filtered)
                                       : (struct span){.ends = {slice, slice}}};
}

/* Returns its weight. */
static inline EXPANDED float find_corner(const struct box *box, int corner, int32_t at[3])
{
    const struct span across = box->across, down = box->down, deep = box->deep;
    at[0] = corner & 1 ? across.ends[1] : across.ends[0];
    at[1] = corner & 2 ? down.ends[1] : down.ends[0];
    at[2] = corner & 4 ? deep.ends[1] : deep.ends[0];
    return (corner & 1 ? across.weight : 1 - across.weight) * (corner & 2 ? down.weight : 1 - down.weight) *
           (corner & 4 ? deep.weight : 1 - deep.weight);
}

/* Of `bytes` at byte `x` of a row. Outside the image it is the nearest such place, or null. */
static inline EXPANDED void *place_of(const struct heddle_image *image, int32_t bytes, int32_t x, int32_t y,
                                      int32_t z, bool clamps)
{
    int32_t places = image->size[0] * (int32_t)(image->channels * image->channel_bytes) - bytes + 1;
    int32_t near_x = clamp(x, places), near_y = clamp(y, image->size[1]), near_z = clamp(z, image->size[2]);
    bool is_inside = (near_x == x) & (near_y == y) & (near_z == z);
    return places > 0 && (is_inside || clamps) ? row_at(image, near_y, near_z) + near_x : NULL;
}

#endif
