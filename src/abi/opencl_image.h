/* OpenCL's images and samplers, as the driver hands them to a kernel.
 *
 * The slot of an image has the address of its descriptor, and its format as the tag. That of a sampler has
 * only a tag, with the bits that a sampler has in OpenCL C. So once the tags are constants, no branch on a
 * format is left. */
#ifndef HEDDLE_ABI_OPENCL_IMAGE_H
#define HEDDLE_ABI_OPENCL_IMAGE_H

#include <stdbool.h>

#include "abi/image.h"
#include "abi/manifest.h"

struct heddle_opencl_image {
    struct heddle_image image;            /* without a way to sample it */
    uint64_t channel_order, channel_type; /* as the API numbers them */
};

enum heddle_sampler_bits {
    HEDDLE_SAMPLER_NORMALIZED = 1,
    HEDDLE_SAMPLER_UNADDRESSED = 0,
    HEDDLE_SAMPLER_CLAMP_TO_EDGE = 2,
    HEDDLE_SAMPLER_CLAMP = 4,
    HEDDLE_SAMPLER_REPEAT = 6,
    HEDDLE_SAMPLER_MIRRORED_REPEAT = 8,
    HEDDLE_SAMPLER_ADDRESSING = 14,
    HEDDLE_SAMPLER_NEAREST = 16,
    HEDDLE_SAMPLER_LINEAR = 32,
};

enum { HEDDLE_COMPONENTS = 4, HEDDLE_NO_CHANNEL = 3 };

/* The tag of an image. */
struct heddle_texel_format {
    uint16_t channel_shift : 2; /* a channel has 1 << this many bytes */
    uint16_t kind : 2;          /* heddle_channel_kind */
    uint16_t is_normalized : 1;
    uint16_t last_channel : 3;
    /* Two bits for each of red, green, blue and alpha: its channel, or one past the last if it has none. */
    uint16_t sources : 8;
};

#define HEDDLE_TEXEL_FUNCTION static inline __attribute__((always_inline))

HEDDLE_TEXEL_FUNCTION uint32_t heddle_source_of(struct heddle_texel_format format, int component)
{
    return format.sources >> 2 * component & 3;
}

HEDDLE_TEXEL_FUNCTION struct heddle_opencl_image *heddle_image_in_slot(uint64_t slot)
{
    return (struct heddle_opencl_image *)(slot & ((UINT64_C(1) << HEDDLE_TAG_SHIFT) - 1));
}

/* What memory holds for a component that is written, which comes as the bits of a float or as an integer. */
HEDDLE_TEXEL_FUNCTION uint32_t heddle_pack_channel(struct heddle_texel_format format, uint32_t bits)
{
    if (format.channel_shift == 2)
        return bits;
    float real = __builtin_bit_cast(float, bits);
    if (format.kind == HEDDLE_CHANNEL_FLOAT)
        return __builtin_bit_cast(uint16_t, (_Float16)real);
    bool is_signed = format.kind == HEDDLE_CHANNEL_SIGNED;
    int32_t most = (1 << ((8 << format.channel_shift) - is_signed)) - 1, least = is_signed ? -most - 1 : 0;
    if (format.is_normalized) {
        float scaled = is_signed && __builtin_isnan(real) ? 0 : real * (float)most;
        scaled = scaled > (float)least ? scaled : (float)least;
        return (uint32_t)(int32_t)__builtin_elementwise_rint(scaled < (float)most ? scaled : (float)most);
    }
    return is_signed
               ? (uint32_t)__builtin_elementwise_max(__builtin_elementwise_min((int32_t)bits, most), least)
               : __builtin_elementwise_min(bits, (uint32_t)most);
}

/* Of the components that a channel is read as, the first is the one to be written there. */
HEDDLE_TEXEL_FUNCTION uint32_t heddle_component_for(struct heddle_texel_format format, uint32_t channel,
                                                    uint32_t red, uint32_t green, uint32_t blue,
                                                    uint32_t alpha)
{
    if (heddle_source_of(format, 0) == channel)
        return red;
    if (heddle_source_of(format, 1) == channel)
        return green;
    return heddle_source_of(format, 2) == channel ? blue : alpha;
}

#endif
