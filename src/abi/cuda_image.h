/* The device code that `heddle nvcc` puts into an object: this header, the numbers of its units, and bitcode.
 *
 * A unit is one compilation of a source file. With separate compilation an object has a relocatable image of
 * its one unit, and calls HEDDLE_CUDA_LINKED_PREFIX and that number in hexadecimal. The device link makes a
 * whole image of all units, and defines those functions. Programs hold images, so a change takes another
 * magic. */
#ifndef HEDDLE_ABI_CUDA_IMAGE_H
#define HEDDLE_ABI_CUDA_IMAGE_H

#include <stdint.h>

#define HEDDLE_CUDA_MAGIC "\x89Heddle CUDA 1\n"
#define HEDDLE_CUDA_LINKED_PREFIX "__heddle_register_unit_"
/* The plugin puts a host function that device code refers to in this section. */
#define HEDDLE_CUDA_HOST_SECTION "heddle.host"

struct heddle_cuda_image {
    char magic[sizeof HEDDLE_CUDA_MAGIC];
    uint64_t is_relocatable;
    uint64_t unit_count;
    uint64_t bitcode_bytes;
};

static inline uint64_t heddle_cuda_bitcode_offset(const struct heddle_cuda_image *image)
{
    return sizeof *image + image->unit_count * sizeof(uint64_t);
}

#endif
