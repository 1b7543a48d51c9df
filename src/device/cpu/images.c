/* The sampler. Each call gives one channel, as the bits of a float or as an integer, and what several calls
 * have in common is computed once. All that it branches on is the same for a whole launch, as a rule. */
#include "abi/image.h"
#include "device/cpu/primitives.h"

float __heddle_ptx_widen(uint32_t bits, uint32_t exponent_bits, uint32_t fraction_bits);

/* The weights of a filter have 8 bits, as on NVIDIA's GPUs. */
enum { WEIGHT_STEPS = 256, ALPHA = 3 };

static EXPANDED uint32_t bits_of(float x)
{
    return __builtin_bit_cast(uint32_t, x);
}

static EXPANDED int32_t clamp(int32_t x, int32_t size)
{
    return __builtin_elementwise_min(__builtin_elementwise_max(x, 0), size - 1);
}

static EXPANDED char *row_at(const struct heddle_image *image, int32_t y, int32_t z)
{
    return image->texels + (uint32_t)y * image->row_bytes + (uint32_t)z * image->slice_bytes;
}

static EXPANDED uint32_t read_channel(const struct heddle_image *image, uint32_t channel, int32_t x,
                                      int32_t y, int32_t z)
{
    bool is_float = image->kind == HEDDLE_CHANNEL_FLOAT, is_signed = image->kind == HEDDLE_CHANNEL_SIGNED;
    if (channel >= image->channels)
        return channel != ALPHA ? 0 : is_float || image->normalizes_texels ? bits_of(1) : 1;
    const char *row = row_at(image, y, z);
    uint32_t index = (uint32_t)x * image->channels + channel, spare_bits = 32 - 8 * image->channel_bytes;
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

/* Each coordinate is inside, or is outside for a texel of the border. */
static EXPANDED uint32_t read_texel(const struct heddle_image *image, uint32_t channel, const int32_t at[3])
{
    int32_t x = clamp(at[0], image->size[0]), y = clamp(at[1], image->size[1]),
            z = clamp(at[2], image->size[2]);
    uint32_t inner = read_channel(image, channel, x, y, z), border = image->border[channel];
    return ((x == at[0]) & (y == at[1]) & (z == at[2])) ? inner : border;
}

/* The two texels around a coordinate, and the weight of the second. Without a filter, the first holds it. */
struct span {
    int32_t ends[2];
    float weight;
};

static EXPANDED struct span span_at(const struct heddle_image *image, int axis, float x, bool is_between)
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
    struct span span = {{(int32_t)first, (int32_t)first + 1},
                        __builtin_elementwise_rint((x - first) * WEIGHT_STEPS) / WEIGHT_STEPS};
    bool wraps = addressing == HEDDLE_ADDRESS_WRAP && is_between;
    for (int i = 0; i < 2; i++) {
        int32_t end = span.ends[i];
        end = wraps ? (end < 0 ? end + size : end >= size ? end - size : end) : end;
        span.ends[i] = addressing == HEDDLE_ADDRESS_BORDER ? end : clamp(end, size);
    }
    return span;
}

/* `layer` is for an image of fewer than three dimensions. */
EXPANDED uint32_t __heddle_sample_image(const struct heddle_image *image, uint32_t channel, int dimensions,
                                        float x, float y, float z, int32_t layer)
{
    const int32_t slice = clamp(layer, image->size[2]);
    bool is_filtered = image->is_filtered;
    const struct span across = span_at(image, 0, x, is_filtered);
    const struct span down = dimensions > 1 ? span_at(image, 1, y, is_filtered) : (struct span){};
    const struct span deep =
        dimensions > 2 ? span_at(image, 2, z, is_filtered) : (struct span){.ends = {slice, slice}};
    /* One loop serves both filters, which keeps the code of a kernel with many reads small. */
    uint32_t texel = 0;
    float sum = 0;
#pragma nounroll
    for (int corner = 0; corner < (is_filtered ? 1 << dimensions : 1); corner++) {
        const int32_t at[] = {corner & 1 ? across.ends[1] : across.ends[0],
                              corner & 2 ? down.ends[1] : down.ends[0],
                              corner & 4 ? deep.ends[1] : deep.ends[0]};
        float weight = (corner & 1 ? across.weight : 1 - across.weight) *
                       (corner & 2 ? down.weight : 1 - down.weight) *
                       (corner & 4 ? deep.weight : 1 - deep.weight);
        texel = read_texel(image, channel, at);
        sum += weight != 0 ? weight * __builtin_bit_cast(float, texel) : 0;
    }
    return is_filtered ? bits_of(sum) : texel;
}

/* One of the four texels that a filter would take: the lowest bit of the corner is for x. */
EXPANDED uint32_t __heddle_gather_image(const struct heddle_image *image, uint32_t channel, int corner,
                                        float x, float y)
{
    return read_texel(image, channel,
                      (int32_t[]){span_at(image, 0, x, true).ends[corner & 1],
                                  span_at(image, 1, y, true).ends[corner >> 1], 0});
}

/* Outside it gives 0. */
EXPANDED uint32_t __heddle_fetch_image(const struct heddle_image *image, uint32_t channel, int32_t x)
{
    return (uint32_t)x < (uint32_t)image->size[0] ? read_channel(image, channel, x, 0, 0) : 0;
}

/* Of `bytes` at byte `x` of a row. Outside the image it is the nearest such place, or null. */
EXPANDED void *__heddle_image_address(const struct heddle_image *image, int32_t bytes, int32_t x, int32_t y,
                                      int32_t z, bool clamps)
{
    int32_t places = image->size[0] * (int32_t)(image->channels * image->channel_bytes) - bytes + 1;
    int32_t near_x = clamp(x, places), near_y = clamp(y, image->size[1]), near_z = clamp(z, image->size[2]);
    bool is_inside = (near_x == x) & (near_y == y) & (near_z == z);
    return places > 0 && (is_inside || clamps) ? row_at(image, near_y, near_z) + near_x : NULL;
}
