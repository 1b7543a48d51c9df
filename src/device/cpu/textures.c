/* CUDA's textures and surfaces. Each call gives one channel, and what several calls have in common is
 * computed once. */
#include "device/cpu/sampler.h"

static EXPANDED uint32_t read_channel(const struct heddle_image *image, uint32_t channel, int32_t x,
                                      int32_t y, int32_t z)
{
    return channel < image->channels ? load_channel(image, channel, x, y, z) : default_for(image, channel);
}

/* Each coordinate is inside, or is outside for a texel of the border. */
static EXPANDED uint32_t read_texel(const struct heddle_image *image, uint32_t channel, const int32_t at[3])
{
    int32_t x = clamp(at[0], image->size[0]), y = clamp(at[1], image->size[1]),
            z = clamp(at[2], image->size[2]);
    uint32_t inner = read_channel(image, channel, x, y, z), border = image->border[channel];
    return ((x == at[0]) & (y == at[1]) & (z == at[2])) ? inner : border;
}

EXPANDED uint32_t __heddle_sample_image(const struct heddle_image *image, uint32_t channel, int dimensions,
                                        float x, float y, float z, int32_t layer)
{
    const struct box box = box_at(image, dimensions, x, y, z, layer);
    bool is_filtered = image->is_filtered;
    /* One loop serves both filters, which keeps the code of a kernel with many reads small. */
    uint32_t texel = 0;
    float sum = 0;
#pragma nounroll
    for (int corner = 0; corner < (is_filtered ? 1 << dimensions : 1); corner++) {
        int32_t at[3];
        float weight = find_corner(&box, corner, at);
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

EXPANDED void *__heddle_image_address(const struct heddle_image *image, int32_t bytes, int32_t x, int32_t y,
                                      int32_t z, bool clamps)
{
    return place_of(image, bytes, x, y, z, clamps);
}
