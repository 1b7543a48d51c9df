/* CUDA's arrays. Each is an allocation on the device, whose rows and slices follow each other without a gap.
 */
#ifndef HEDDLE_CUDART_ARRAYS_H
#define HEDDLE_CUDART_ARRAYS_H

#include "abi/image.h"
#include "cudart/device.h"

enum { LONGEST_LINEAR_TEXTURE = 1 << 28, LONGEST_SIDE = 1 << 17, MOST_LAYERS = 2048 };

struct cudaArray {
    struct heddle_image image; /* without a way to sample it */
    struct cudaChannelFormatDesc format;
    cudaExtent extent;
    unsigned flags;
    /* Under the lock. */
    cudaArray_const_t handle; /* itself, as a key */
    UT_hash_handle hh;
};

cudaError_t require_array(cudaArray_const_t array);

/* Sets the format and the size. A pitch of 0 means that the rows have no gap. */
cudaError_t describe_image(struct cudaChannelFormatDesc format, cudaExtent size, size_t pitch,
                           struct heddle_image *image);

/* Makes it a copy between pointers, which counts bytes. */
cudaError_t replace_arrays(struct cudaMemcpy3DParms *copy);

static inline size_t texel_bytes(const struct heddle_image *image)
{
    return (size_t)image->channels * image->channel_bytes;
}

#endif
