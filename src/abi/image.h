/* An image with the way in which it is sampled, as the device library reads it from the device's memory. */
#ifndef HEDDLE_ABI_IMAGE_H
#define HEDDLE_ABI_IMAGE_H

#include <stdint.h>

enum heddle_channel_kind { HEDDLE_CHANNEL_SIGNED, HEDDLE_CHANNEL_UNSIGNED, HEDDLE_CHANNEL_FLOAT };

/* For what lies outside. The first and the third take normalized coordinates. */
enum heddle_addressing {
    HEDDLE_ADDRESS_WRAP,
    HEDDLE_ADDRESS_CLAMP,
    HEDDLE_ADDRESS_MIRROR,
    HEDDLE_ADDRESS_BORDER
};

struct heddle_image {
    char *texels;
    uint64_t row_bytes, slice_bytes;
    int32_t size[3]; /* each at least 1; layers count as the depth */
    uint32_t channels, channel_bytes;
    uint32_t kind; /* heddle_channel_kind */

    uint32_t normalizes_texels; /* integers are read as floats from 0 or -1 to 1 */
    uint32_t has_normalized_coordinates;
    uint32_t is_filtered;
    uint32_t is_exact;      /* as OpenCL's formulas have it, and not as NVIDIA's hardware rounds */
    uint32_t addressing[3]; /* heddle_addressing */
    uint32_t border[4];     /* as a read gives it */
};

#endif
