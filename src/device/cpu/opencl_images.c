/* What OpenCL's image functions do. They take the slots that abi/opencl_image.h describes. In an image of
 * fewer than three dimensions, z is the layer. */
#include "abi/opencl_image.h"
#include "device/cpu/sampler.h"

typedef uint32_t texel __attribute__((ext_vector_type(HEDDLE_COMPONENTS)));
typedef float color __attribute__((ext_vector_type(HEDDLE_COMPONENTS)));

static EXPANDED struct heddle_texel_format format_of(uint64_t slot)
{
    return __builtin_bit_cast(struct heddle_texel_format, (uint16_t)(slot >> HEDDLE_TAG_SHIFT));
}

static EXPANDED enum heddle_addressing addressing_of(uint32_t sampler)
{
    uint32_t mode = sampler & HEDDLE_SAMPLER_ADDRESSING;
    if (mode == HEDDLE_SAMPLER_CLAMP_TO_EDGE)
        return HEDDLE_ADDRESS_CLAMP;
    if (mode == HEDDLE_SAMPLER_REPEAT)
        return HEDDLE_ADDRESS_WRAP;
    /* Programs do read outside an image with no addressing, and GPUs forgive that. */
    return mode == HEDDLE_SAMPLER_MIRRORED_REPEAT ? HEDDLE_ADDRESS_MIRROR : HEDDLE_ADDRESS_BORDER;
}

/* The result dissolves into constants and values that are loaded once. */
static EXPANDED struct heddle_image describe(uint64_t slot, uint64_t sampler_slot)
{
    const struct heddle_image *given = &heddle_image_in_slot(slot)->image;
    struct heddle_texel_format format = format_of(slot);
    uint32_t sampler = (uint32_t)(sampler_slot >> HEDDLE_TAG_SHIFT), addressing = addressing_of(sampler);
    return (struct heddle_image){
        .texels = __heddle_invariant_pointer((void *const *)&given->texels),
        .row_bytes = __heddle_invariant_long(&given->row_bytes),
        .slice_bytes = __heddle_invariant_long(&given->slice_bytes),
        .size = {__heddle_invariant_int(&given->size[0]), __heddle_invariant_int(&given->size[1]),
                 __heddle_invariant_int(&given->size[2])},
        .channels = format.last_channel + 1,
        .channel_bytes = 1 << format.channel_shift,
        .kind = format.kind,
        .normalizes_texels = format.is_normalized,
        .has_normalized_coordinates = sampler & HEDDLE_SAMPLER_NORMALIZED,
        .is_filtered = (sampler & HEDDLE_SAMPLER_LINEAR) != 0,
        .is_exact = true,
        .addressing = {addressing, addressing, addressing},
    };
}

static EXPANDED bool is_inside(const struct heddle_image *image, const int32_t at[3])
{
    return ((uint32_t)at[0] < (uint32_t)image->size[0]) & ((uint32_t)at[1] < (uint32_t)image->size[1]) &
           ((uint32_t)at[2] < (uint32_t)image->size[2]);
}

/* The border has zeros in the channels that the image has. */
static EXPANDED texel read_texel(const struct heddle_image *image, struct heddle_texel_format format,
                                 const int32_t at[3])
{
    texel result = {};
    if (image->addressing[0] != HEDDLE_ADDRESS_BORDER || is_inside(image, at)) {
#pragma unroll
        for (int i = 0; i < HEDDLE_COMPONENTS; i++)
            if (heddle_source_of(format, i) < image->channels)
                result[i] = load_channel(image, heddle_source_of(format, i), at[0], at[1], at[2]);
    }
    if (heddle_source_of(format, ALPHA) >= image->channels)
        result[ALPHA] = default_for(image, ALPHA);
    return result;
}

EXPANDED texel __heddle_read_image(uint64_t slot, uint64_t sampler, int dimensions, int32_t x, int32_t y,
                                   int32_t z)
{
    const struct heddle_image image = describe(slot, sampler);
    bool clamps = image.addressing[0] != HEDDLE_ADDRESS_BORDER;
    return read_texel(&image, format_of(slot),
                      (int32_t[]){clamps ? clamp(x, image.size[0]) : x, clamps ? clamp(y, image.size[1]) : y,
                                  clamps || dimensions < 3 ? clamp(z, image.size[2]) : z});
}

/* The loop is unrolled only in a kernel, where its length may be known. */
#pragma clang diagnostic ignored "-Wpass-failed"

EXPANDED texel __heddle_filter_image(uint64_t slot, uint64_t sampler, int dimensions, float x, float y,
                                     float z)
{
    const struct heddle_image image = describe(slot, sampler);
    float layer = z > 0 ? __builtin_elementwise_rint(z < (float)image.size[2] ? z : (float)image.size[2]) : 0;
    const struct box box = box_at(&image, dimensions, x, y, z, (int32_t)layer);
    texel nearest = {};
    color sum = {};
#pragma clang loop unroll(full)
    for (int corner = 0; corner < (image.is_filtered ? 1 << dimensions : 1); corner++) {
        int32_t at[3];
        float weight = find_corner(&box, corner, at);
        nearest = read_texel(&image, format_of(slot), at);
        sum += weight != 0 ? weight * __builtin_bit_cast(color, nearest) : 0;
    }
    return image.is_filtered ? __builtin_bit_cast(texel, sum) : nearest;
}

/* As on a GPU, a write outside the image does nothing. */
EXPANDED void __heddle_write_image(uint64_t slot, int32_t x, int32_t y, int32_t z, texel value)
{
    const struct heddle_image image = describe(slot, 0);
    struct heddle_texel_format format = format_of(slot);
    if (!is_inside(&image, (int32_t[]){x, y, z}))
        return;
    char *row = row_at(&image, y, z);
#pragma unroll
    for (uint32_t channel = 0; channel < HEDDLE_COMPONENTS; channel++) {
        if (channel >= image.channels)
            continue;
        uint32_t bits = heddle_pack_channel(
            format, heddle_component_for(format, channel, value.x, value.y, value.z, value.w));
        uint64_t index = (uint64_t)(uint32_t)x * image.channels + channel;
        if (image.channel_bytes == sizeof(uint32_t))
            ((uint32_t *)row)[index] = bits;
        else if (image.channel_bytes == sizeof(uint16_t))
            ((uint16_t *)row)[index] = (uint16_t)bits;
        else
            row[index] = (char)bits;
    }
}

/* For block reads and writes, which see a row as words. */
EXPANDED void *__heddle_image_word(uint64_t slot, int32_t byte, int32_t y, int clamps)
{
    const struct heddle_image image = describe(slot, 0);
    return place_of(&image, sizeof(uint32_t), byte, y, 0, clamps);
}

EXPANDED int32_t __heddle_image_size(uint64_t slot, int axis)
{
    return __heddle_invariant_int(&heddle_image_in_slot(slot)->image.size[axis]);
}

EXPANDED int32_t __heddle_image_order(uint64_t slot)
{
    return (int32_t)__heddle_invariant_long(&heddle_image_in_slot(slot)->channel_order);
}

EXPANDED int32_t __heddle_image_type(uint64_t slot)
{
    return (int32_t)__heddle_invariant_long(&heddle_image_in_slot(slot)->channel_type);
}

EXPANDED uint64_t __heddle_sampler_slot(uint32_t bits)
{
    return (uint64_t)bits << HEDDLE_TAG_SHIFT;
}
