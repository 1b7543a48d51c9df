#include "cudart/arrays.h"

#include <stdlib.h>
#include <sys/param.h>

static struct cudaArray *arrays; /* a hash table, under the lock */

struct cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                                   enum cudaChannelFormatKind kind)
{
    return (struct cudaChannelFormatDesc){x, y, z, w, kind};
}

cudaError_t describe_image(struct cudaChannelFormatDesc format, cudaExtent size, size_t pitch,
                           struct heddle_image *image)
{
    int bits = format.x;
    REQUIRE((bits == 32 || bits == 16 || (bits == 8 && format.f != cudaChannelFormatKindFloat)) &&
                (unsigned)format.f <= cudaChannelFormatKindFloat && format.z == format.w &&
                (format.y ? format.y == bits && (!format.z || format.z == bits) : !format.z),
            cudaErrorInvalidChannelDescriptor, "a texel has 1, 2 or 4 equal channels of 8, 16 or 32 bits.");
    size_t longest = size.height || size.depth ? LONGEST_SIDE : LONGEST_LINEAR_TEXTURE;
    REQUIRE(size.width > 0 && size.width <= longest && size.height <= longest && size.depth <= longest,
            cudaErrorInvalidValue, "an image cannot have %zu x %zu x %zu texels.", size.width, size.height,
            size.depth);
    *image = (struct heddle_image){
        .size = {(int32_t)size.width, (int32_t)MAX(size.height, 1), (int32_t)MAX(size.depth, 1)},
        .channels = format.z   ? 4
                    : format.y ? 2
                               : 1,
        .channel_bytes = (uint32_t)bits / CHAR_BIT,
        .kind = format.f};
    image->row_bytes = pitch ? pitch : size.width * texel_bytes(image);
    REQUIRE(image->row_bytes >= size.width * texel_bytes(image) && pitch <= INT_MAX, cudaErrorInvalidValue,
            "the pitch does not fit the width.");
    image->slice_bytes = image->row_bytes * (uint64_t)image->size[1];
    return cudaSuccess;
}

cudaError_t cudaMalloc3DArray(cudaArray_t *array, const struct cudaChannelFormatDesc *format,
                              cudaExtent extent, unsigned flags)
{
    REQUIRE(array && format, cudaErrorInvalidValue, "a pointer is null.");
    REQUIRE_FLAGS(flags, cudaArrayLayered | cudaArraySurfaceLoadStore | cudaArrayTextureGather);
    REQUIRE(extent.width <= LONGEST_SIDE &&
                (flags & cudaArrayLayered ? extent.depth > 0 : extent.height || !extent.depth),
            cudaErrorInvalidValue, "an array cannot have %zu x %zu x %zu texels.", extent.width,
            extent.height, extent.depth);
    struct heddle_image image;
    TRY(describe_image(*format, extent, 0, &image));
    TRY(cudaMalloc((void **)&image.texels, image.slice_bytes * (uint64_t)image.size[2]));
    struct cudaArray *made = required(malloc(sizeof *made));
    *made = (struct cudaArray){image, *format, extent, flags, .handle = made};
    UNDER_LOCK(HASH_ADD_PTR(arrays, handle, made); required(made->hh.tbl));
    *array = made;
    return cudaSuccess;
}

cudaError_t cudaMallocArray(cudaArray_t *array, const struct cudaChannelFormatDesc *format, size_t width,
                            size_t height, unsigned flags)
{
    return cudaMalloc3DArray(array, format, (cudaExtent){width, height, 0}, flags);
}

cudaError_t require_array(cudaArray_const_t array)
{
    struct cudaArray *found;
    UNDER_LOCK(HASH_FIND_PTR(arrays, &array, found));
    REQUIRE(found, cudaErrorInvalidResourceHandle, "the array has been freed, or never was one.");
    return cudaSuccess;
}

cudaError_t cudaFreeArray(cudaArray_t array)
{
    if (!array)
        return cudaSuccess;
    TRY(require_array(array));
    TRY(cudaFree(array->image.texels));
    UNDER_LOCK(HASH_DEL(arrays, array));
    free(array);
    return cudaSuccess;
}

cudaError_t cudaArrayGetInfo(struct cudaChannelFormatDesc *format, cudaExtent *extent, unsigned *flags,
                             cudaArray_t array)
{
    TRY(require_array(array));
    if (format)
        *format = array->format;
    if (extent)
        *extent = array->extent;
    if (flags)
        *flags = array->flags;
    return cudaSuccess;
}

cudaError_t cudaGetChannelDesc(struct cudaChannelFormatDesc *format, cudaArray_const_t array)
{
    REQUIRE_POINTER(format);
    return cudaArrayGetInfo(format, NULL, NULL, (cudaArray_t)array);
}

static cudaError_t replace_array(cudaArray_const_t array, cudaExtent extent, cudaPos *position,
                                 cudaPitchedPtr *pointer, size_t *unit)
{
    if (!array)
        return cudaSuccess;
    TRY(require_array(array));
    const struct heddle_image *image = &array->image;
    REQUIRE(!pointer->ptr, cudaErrorInvalidValue, "an end of the copy has both an array and a pointer.");
    REQUIRE(!*unit || *unit == texel_bytes(image), cudaErrorInvalidValue,
            "the texels of the arrays differ in size.");
    REQUIRE(fits_within(position->x, extent.width, (size_t)image->size[0]) &&
                fits_within(position->y, extent.height, (size_t)image->size[1]) &&
                fits_within(position->z, extent.depth, (size_t)image->size[2]),
            cudaErrorInvalidValue, "the box reaches outside the array.");
    *unit = texel_bytes(image);
    *pointer = (cudaPitchedPtr){image->texels, image->row_bytes, image->row_bytes, (size_t)image->size[1]};
    position->x *= *unit;
    return cudaSuccess;
}

cudaError_t replace_arrays(struct cudaMemcpy3DParms *copy)
{
    size_t unit = 0;
    TRY(replace_array(copy->srcArray, copy->extent, &copy->srcPos, &copy->srcPtr, &unit));
    TRY(replace_array(copy->dstArray, copy->extent, &copy->dstPos, &copy->dstPtr, &unit));
    copy->extent.width *= MAX(unit, 1);
    return cudaSuccess;
}
