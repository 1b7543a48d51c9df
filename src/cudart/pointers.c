/* What a program may ask or say of a pointer. All memory is in one place, so advice is only checked. */
#include "cudart/allocations.h"
#include "cudart/streams.h"

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *pointer)
{
    struct device *device;
    TRY(enter_device(&device));
    REQUIRE_POINTER(attributes);
    struct allocation allocation = find_allocation(pointer);
    *attributes = (struct cudaPointerAttributes){
        .type = allocation.type,
        .device = allocation.type ? allocation.device->number : cudaInvalidDeviceId,
        .devicePointer = allocation.type ? (void *)pointer : NULL,
        .hostPointer = allocation.type == cudaMemoryTypeDevice ? NULL : (void *)pointer,
    };
    return cudaSuccess;
}

cudaError_t cudaHostGetFlags(unsigned *flags, void *pointer)
{
    struct allocation allocation = find_allocation(pointer);
    REQUIRE_POINTER(flags);
    REQUIRE(allocation.type == cudaMemoryTypeHost || allocation.type == cudaMemoryTypeManaged,
            cudaErrorInvalidValue, "%p is not pinned memory.", pointer);
    *flags = allocation.flags;
    return cudaSuccess;
}

cudaError_t cudaHostGetDevicePointer(void **on_device, void *on_host, unsigned flags)
{
    REQUIRE_POINTER(on_device);
    REQUIRE_FLAGS(flags, 0);
    TRY(cudaHostGetFlags(&flags, on_host));
    *on_device = on_host;
    return cudaSuccess;
}

static cudaError_t require_managed(const void *pointer, size_t bytes)
{
    struct allocation allocation = find_allocation(pointer);
    REQUIRE(allocation.type == cudaMemoryTypeManaged &&
                fits_within((size_t)((const char *)pointer - allocation.begin), bytes, allocation.bytes),
            cudaErrorInvalidValue, "the %zu bytes at %p are not all managed memory.", bytes, pointer);
    return cudaSuccess;
}

static cudaError_t require_place(int number)
{
    struct device *device;
    return number == cudaCpuDeviceId ? cudaSuccess : find_device(number, &device);
}

static int number_of(struct cudaMemLocation location)
{
    if (location.type == cudaMemLocationTypeInvalid)
        return cudaInvalidDeviceId;
    return location.type == cudaMemLocationTypeDevice ? location.id : cudaCpuDeviceId;
}

cudaError_t cudaMemAdvise(const void *pointer, size_t bytes, enum cudaMemoryAdvise advice, int number)
{
    REQUIRE(advice >= cudaMemAdviseSetReadMostly && advice <= cudaMemAdviseUnsetAccessedBy,
            cudaErrorInvalidValue, "there is no advice %d.", advice);
    TRY(require_managed(pointer, bytes));
    bool names_place = advice == cudaMemAdviseSetPreferredLocation || advice >= cudaMemAdviseSetAccessedBy;
    return names_place ? require_place(number) : cudaSuccess;
}

cudaError_t cudaMemAdvise_v2(const void *pointer, size_t bytes, enum cudaMemoryAdvise advice,
                             struct cudaMemLocation location)
{
    return cudaMemAdvise(pointer, bytes, advice, number_of(location));
}

cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t bytes, int number, cudaStream_t stream)
{
    TRY(enter_stream(stream, &stream));
    TRY(require_place(number));
    return require_managed(pointer, bytes);
}

cudaError_t cudaMemPrefetchAsync_v2(const void *pointer, size_t bytes, struct cudaMemLocation location,
                                    unsigned flags, cudaStream_t stream)
{
    REQUIRE_FLAGS(flags, 0);
    return cudaMemPrefetchAsync(pointer, bytes, number_of(location), stream);
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *pointer, size_t bytes, unsigned flags)
{
    TRY(enter_stream(stream, &stream));
    REQUIRE_FLAGS(flags, cudaMemAttachGlobal | cudaMemAttachHost | cudaMemAttachSingle);
    return require_managed(pointer, bytes);
}
