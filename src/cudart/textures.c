/* A texture or surface object is the address of a struct heddle_image on the device. */
#include <stdlib.h>
#include <string.h>

#include "cudart/allocations.h"
#include "cudart/arrays.h"

struct object {
    void *image; /* the key */
    struct cudaResourceDesc resource;
    struct cudaTextureDesc sampling;
    UT_hash_handle hh;
};

static struct object *objects; /* a hash table, under the lock */

static cudaError_t describe_memory(void *start, struct cudaChannelFormatDesc format, cudaExtent size,
                                   size_t pitch, struct heddle_image *image)
{
    TRY(describe_image(format, size, pitch, image));
    /* A GPU lets a texture reach past its allocation, and programs that never read there count on it. */
    REQUIRE(find_allocation(start).type, cudaErrorInvalidValue, "%p is not the device's memory.", start);
    REQUIRE(((uintptr_t)start | pitch) % texel_bytes(image) == 0, cudaErrorInvalidValue,
            "the texels are not aligned.");
    image->texels = start;
    return cudaSuccess;
}

static cudaError_t describe_resource(const struct cudaResourceDesc *resource, struct heddle_image *image)
{
    switch (resource->resType) {
    case cudaResourceTypeArray:
        TRY(require_array(resource->res.array.array));
        *image = resource->res.array.array->image;
        return cudaSuccess;
    case cudaResourceTypeLinear:
        TRY(describe_image(resource->res.linear.desc, (cudaExtent){.width = 1}, 0, image));
        return describe_memory(resource->res.linear.devPtr, resource->res.linear.desc,
                               (cudaExtent){.width = resource->res.linear.sizeInBytes / texel_bytes(image)},
                               0, image);
    case cudaResourceTypePitch2D:
        return describe_memory(resource->res.pitch2D.devPtr, resource->res.pitch2D.desc,
                               (cudaExtent){resource->res.pitch2D.width, resource->res.pitch2D.height, 0},
                               resource->res.pitch2D.pitchInBytes, image);
    default:
        return REFUSAL(cudaErrorInvalidValue, "Heddle has no resources of type %d.", resource->resType);
    }
}

static cudaError_t describe_sampling(const struct cudaTextureDesc *sampling, bool is_linear_memory,
                                     struct heddle_image *image)
{
    bool is_float = image->kind == HEDDLE_CHANNEL_FLOAT;
    REQUIRE(!sampling->sRGB, cudaErrorNotSupported, "Heddle does not convert from sRGB.");
    image->normalizes_texels = sampling->readMode == cudaReadModeNormalizedFloat && !is_float;
    REQUIRE(!image->normalizes_texels || image->channel_bytes < sizeof(uint32_t), cudaErrorInvalidNormSetting,
            "integers of 32 bits cannot be normalized.");
    image->is_filtered = sampling->filterMode == cudaFilterModeLinear && !is_linear_memory;
    REQUIRE(!image->is_filtered || is_float || image->normalizes_texels, cudaErrorInvalidFilterSetting,
            "only what is read as a float can be filtered.");
    image->has_normalized_coordinates = sampling->normalizedCoords != 0;
    for (size_t i = 0; i < COUNT_OF(image->addressing); i++) {
        enum cudaTextureAddressMode mode = sampling->addressMode[i];
        REQUIRE((unsigned)mode <= cudaAddressModeBorder, cudaErrorInvalidValue,
                "there is no address mode %d.", mode);
        image->addressing[i] =
            sampling->normalizedCoords || mode == cudaAddressModeBorder ? mode : HEDDLE_ADDRESS_CLAMP;
    }
    /* For integers, CUDA has the program put their bits there. */
    memcpy(image->border, sampling->borderColor, sizeof image->border);
    return cudaSuccess;
}

static cudaError_t create(const struct cudaResourceDesc *resource, const struct cudaTextureDesc *sampling,
                          unsigned long long *handle)
{
    struct device *device;
    struct heddle_image image;
    struct object model = {.resource = *resource, .sampling = *sampling};
    TRY(enter_device(&device));
    TRY(describe_resource(resource, &image));
    TRY(describe_sampling(sampling, resource->resType == cudaResourceTypeLinear, &image));
    TRY(allocate(&model.image,
                 (struct allocation){.bytes = sizeof image, .type = cudaMemoryTypeDevice, .device = device}));
    heddle_memory_write(device->core, model.image, &image, sizeof image, &(struct heddle_error){0});
    struct object *made = memcpy(required(malloc(sizeof *made)), &model, sizeof model);
    UNDER_LOCK(HASH_ADD_PTR(objects, image, made); required(made->hh.tbl));
    *handle = (uintptr_t)model.image;
    return cudaSuccess;
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t *texture, const struct cudaResourceDesc *resource,
                                    const struct cudaTextureDesc *sampling,
                                    const struct cudaResourceViewDesc *view)
{
    REQUIRE(texture && resource && sampling, cudaErrorInvalidValue, "a pointer is null.");
    REQUIRE(!view, cudaErrorNotSupported, "Heddle has no views of resources.");
    return create(resource, sampling, texture);
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *surface, const struct cudaResourceDesc *resource)
{
    REQUIRE(surface && resource && resource->resType == cudaResourceTypeArray, cudaErrorInvalidValue,
            "a surface needs an array.");
    return create(resource, &(struct cudaTextureDesc){0}, surface);
}

static cudaError_t find_object(unsigned long long handle, struct object **object)
{
    void *image = (void *)(uintptr_t)handle;
    UNDER_LOCK(HASH_FIND_PTR(objects, &image, *object));
    REQUIRE(*object, cudaErrorInvalidValue, "the object has been destroyed, or never was one.");
    return cudaSuccess;
}

/* It waits for the kernels that may use it. */
cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture)
{
    struct object *object;
    if (!texture)
        return cudaSuccess;
    TRY(find_object(texture, &object));
    TRY(cudaFree(object->image));
    UNDER_LOCK(HASH_DEL(objects, object));
    free(object);
    return cudaSuccess;
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface)
{
    return cudaDestroyTextureObject(surface);
}

cudaError_t cudaGetTextureObjectResourceDesc(struct cudaResourceDesc *resource, cudaTextureObject_t texture)
{
    struct object *object;
    REQUIRE_POINTER(resource);
    TRY(find_object(texture, &object));
    *resource = object->resource;
    return cudaSuccess;
}

cudaError_t cudaGetSurfaceObjectResourceDesc(struct cudaResourceDesc *resource, cudaSurfaceObject_t surface)
{
    return cudaGetTextureObjectResourceDesc(resource, surface);
}

cudaError_t cudaGetTextureObjectTextureDesc(struct cudaTextureDesc *sampling, cudaTextureObject_t texture)
{
    struct object *object;
    REQUIRE_POINTER(sampling);
    TRY(find_object(texture, &object));
    *sampling = object->sampling;
    return cudaSuccess;
}
