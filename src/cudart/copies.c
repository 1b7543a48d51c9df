/* Copies and fills. All are boxes of rows, of which most have one. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "cudart/allocations.h"
#include "cudart/arrays.h"
#include "cudart/capture.h"
#include "cudart/images.h"
#include "cudart/streams.h"
#include "runtime/checking.h"

/* A GPU's driver takes this much of ordinary host memory at once, and lets the program go on. */
enum { MOST_STAGED_BYTES = 64 << 10 };

struct end {
    char *start;
    size_t pitch, slice_rows;
    enum cudaMemoryType type;
    bool is_registered;
};

struct transfer {
    struct work work;
    struct end to, from;
    cudaExtent extent;
    bool is_fill;
    unsigned value, element_bytes; /* of a fill */
    char staged[];
};

enum manner { BLOCKING, ASYNCHRONOUS };

static char *row_of(const struct end *end, size_t y, size_t z)
{
    return end->start + (z * end->slice_rows + y) * end->pitch;
}

static void fill_row(const struct transfer *transfer, struct heddle_device *device, char *to)
{
    uint32_t pattern[1024];
    size_t bytes = transfer->extent.width;
    uint32_t word = transfer->element_bytes == 1   ? (uint8_t)transfer->value * 0x01010101U
                    : transfer->element_bytes == 2 ? (uint16_t)transfer->value * 0x00010001U
                                                   : transfer->value;
    if (word == (uint8_t)word * 0x01010101U) {
        heddle_memory_fill(device, to, (uint8_t)word, bytes);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(pattern); i++)
        pattern[i] = word;
    for (size_t done = 0; done < bytes; done += sizeof pattern)
        heddle_memory_write(device, to + done, pattern, MIN(sizeof pattern, bytes - done),
                            &(struct heddle_error){0});
}

static void move_row(const struct transfer *transfer, struct heddle_device *device, char *to,
                     const char *from)
{
    struct heddle_error error;
    size_t bytes = transfer->extent.width;
    if (transfer->to.is_registered)
        heddle_check_access(to, bytes, true);
    if (transfer->from.is_registered)
        heddle_check_access(from, bytes, false);
    if (transfer->is_fill)
        fill_row(transfer, device, to);
    else if ((transfer->to.type == cudaMemoryTypeDevice) == (transfer->from.type == cudaMemoryTypeDevice))
        heddle_memory_copy(device, to, from, bytes, &error);
    else if (transfer->to.type == cudaMemoryTypeDevice)
        heddle_memory_write(device, to, from, bytes, &error);
    else
        heddle_memory_read(device, to, from, bytes, &error);
}

static void run_transfer(struct work *work, struct device *device)
{
    const struct transfer *transfer = (struct transfer *)work;
    for (size_t z = 0; z < transfer->extent.depth; z++)
        for (size_t y = 0; y < transfer->extent.height; y++)
            move_row(transfer, device->core, row_of(&transfer->to, y, z),
                     transfer->is_fill ? NULL : row_of(&transfer->from, y, z));
}

void describe_copy(const struct work *work, struct cudaMemcpy3DParms *parameters)
{
    const struct transfer copy = work ? *(const struct transfer *)work : (struct transfer){0};
    *parameters = (struct cudaMemcpy3DParms){
        .srcPtr = {copy.from.start, copy.from.pitch, copy.extent.width, copy.from.slice_rows},
        .dstPtr = {copy.to.start, copy.to.pitch, copy.extent.width, copy.to.slice_rows},
        .extent = copy.extent,
        .kind = cudaMemcpyDefault};
}

void describe_fill(const struct work *work, struct cudaMemsetParams *parameters)
{
    const struct transfer fill =
        work ? *(const struct transfer *)work : (struct transfer){.element_bytes = 1};
    *parameters = (struct cudaMemsetParams){fill.to.start,
                                            fill.to.pitch,
                                            fill.value,
                                            fill.element_bytes,
                                            fill.extent.width / fill.element_bytes,
                                            fill.extent.height};
}

/* Finds the end's type. What the call says is on a device has to be known to CUDA. */
static cudaError_t examine(struct end *end, cudaExtent extent, bool is_on_device)
{
    size_t last_row, bytes;
    REQUIRE(end->start, cudaErrorInvalidValue, "a pointer is null.");
    REQUIRE(extent.depth == 1 || extent.height <= end->slice_rows, cudaErrorInvalidValue,
            "the box is higher than a slice.");
    bool overflows = __builtin_mul_overflow(extent.depth - 1, end->slice_rows, &last_row) ||
                     __builtin_add_overflow(last_row, extent.height - 1, &last_row) ||
                     __builtin_mul_overflow(last_row, end->pitch, &bytes) ||
                     __builtin_add_overflow(bytes, extent.width, &bytes);
    REQUIRE(!overflows, cudaErrorInvalidValue, "the box is larger than any memory.");
    struct allocation allocation = find_allocation(end->start);
    REQUIRE(allocation.type || !is_on_device, cudaErrorInvalidValue, "%p is not the device's memory.",
            (void *)end->start);
    bool fits =
        allocation.type && fits_within((size_t)(end->start - allocation.begin), bytes, allocation.bytes);
    REQUIRE(fits || !allocation.type || (allocation.origin == FROM_REGISTER && !is_on_device),
            cudaErrorInvalidValue, "%zu bytes from byte %td on are more than the allocation's %zu.", bytes,
            end->start - allocation.begin, allocation.bytes);
    end->type = fits ? allocation.type : cudaMemoryTypeUnregistered;
    end->is_registered = fits && allocation.origin == FROM_REGISTER;
    return cudaSuccess;
}

static void join_rows(struct transfer *transfer)
{
    cudaExtent *extent = &transfer->extent;
    if (extent->depth == 1 && transfer->to.pitch == extent->width &&
        (transfer->is_fill || transfer->from.pitch == extent->width)) {
        *extent = (cudaExtent){extent->width * extent->height, 1, 1};
        transfer->to.pitch = transfer->from.pitch = extent->width;
    }
}

static cudaError_t enqueue_transfer(struct transfer model, enum cudaMemcpyKind kind, cudaStream_t stream,
                                    enum manner manner)
{
    TRY(enter_stream(stream, &stream));
    REQUIRE((unsigned)kind <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection, "there is no direction %d.",
            kind);
    cudaExtent extent = model.extent;
    if (extent.width == 0 || extent.height == 0 || extent.depth == 0)
        return cudaSuccess;
    REQUIRE(model.to.pitch >= extent.width && (model.is_fill || model.from.pitch >= extent.width),
            model.is_fill ? cudaErrorInvalidValue : cudaErrorInvalidPitchValue,
            "a pitch is less than the width.");
    TRY(examine(&model.to, extent, kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice));
    if (!model.is_fill)
        TRY(examine(&model.from, extent, kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice));
    join_rows(&model);
    if (manner == BLOCKING)
        TRY(require_uncaptured(stream));

    /* The program may use ordinary host memory again as soon as the call has returned, unless it is for a
     * graph. */
    bool is_captured = is_capturing(stream), is_borrowed = !is_captured && !model.is_fill && !model.from.type;
    bool is_staged = is_borrowed && manner == ASYNCHRONOUS && model.to.type && model.extent.height == 1 &&
                     model.extent.depth == 1 && model.extent.width <= MOST_STAGED_BYTES &&
                     (stream->device->info->checks || !is_stream_idle(stream));
    bool stays_on_device =
        model.to.type == cudaMemoryTypeDevice && (model.is_fill || model.from.type == cudaMemoryTypeDevice);
    bool waits = manner == BLOCKING ? !stays_on_device
                                    : (!model.to.type && !is_captured) || (is_borrowed && !is_staged);
    struct transfer *transfer = malloc(sizeof *transfer + (is_staged ? model.extent.width : 0));
    REQUIRE_MEMORY(transfer);
    /* A transfer is bound by the memory that the host uses too, so an overlap would gain little. */
    model.work =
        (struct work){run_transfer, .type = model.is_fill ? cudaGraphNodeTypeMemset : cudaGraphNodeTypeMemcpy,
                      .start = HEDDLE_START_HERE};
    *transfer = model;
    if (is_staged)
        transfer->from.start = memcpy(transfer->staged, model.from.start, model.extent.width);
    return waits ? submit_and_wait(stream, &transfer->work) : submit(stream, &transfer->work, NULL, NULL);
}

static struct transfer plane(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                             size_t height)
{
    return (struct transfer){.to = {to, .pitch = to_pitch},
                             .from = {(char *)from, .pitch = from_pitch},
                             .extent = {width, height, 1}};
}

static struct transfer line(void *to, const void *from, size_t bytes)
{
    return plane(to, bytes, from, bytes, bytes, 1);
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind)
{
    return enqueue_transfer(line(to, from, bytes), kind, NULL, BLOCKING);
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    return enqueue_transfer(line(to, from, bytes), kind, stream, ASYNCHRONOUS);
}

cudaError_t cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                         size_t height, enum cudaMemcpyKind kind)
{
    return enqueue_transfer(plane(to, to_pitch, from, from_pitch, width, height), kind, NULL, BLOCKING);
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                              size_t height, enum cudaMemcpyKind kind, cudaStream_t stream)
{
    return enqueue_transfer(plane(to, to_pitch, from, from_pitch, width, height), kind, stream, ASYNCHRONOUS);
}

static struct end corner_of(cudaPitchedPtr volume, cudaPos position)
{
    struct end end = {volume.ptr, volume.pitch, .slice_rows = volume.ysize};
    if (volume.ptr)
        end.start = row_of(&end, position.y, position.z) + position.x;
    return end;
}

static cudaError_t copy_box(const struct cudaMemcpy3DParms *copy, cudaStream_t stream, enum manner manner)
{
    REQUIRE_POINTER(copy);
    struct cudaMemcpy3DParms plain = *copy;
    TRY(replace_arrays(&plain));
    struct transfer model = {.to = corner_of(plain.dstPtr, plain.dstPos),
                             .from = corner_of(plain.srcPtr, plain.srcPos),
                             .extent = plain.extent};
    return enqueue_transfer(model, plain.kind, stream, manner);
}

cudaError_t cudaMemcpy3D(const struct cudaMemcpy3DParms *copy)
{
    return copy_box(copy, NULL, BLOCKING);
}

cudaError_t cudaMemcpy3DAsync(const struct cudaMemcpy3DParms *copy, cudaStream_t stream)
{
    return copy_box(copy, stream, ASYNCHRONOUS);
}

/* A blocking copy between two devices comes after all work on both. */
static cudaError_t copy_between(struct transfer model, int to_device, int from_device, cudaStream_t stream,
                                enum manner manner)
{
    const int numbers[] = {to_device, from_device, calling_thread.device};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        struct device *device;
        TRY(find_device(numbers[i], &device));
        if (manner == BLOCKING)
            TRY(finish_device(device));
    }
    return enqueue_transfer(model, cudaMemcpyDeviceToDevice, stream, manner);
}

cudaError_t cudaMemcpyPeer(void *to, int to_device, const void *from, int from_device, size_t bytes)
{
    return copy_between(line(to, from, bytes), to_device, from_device, NULL, BLOCKING);
}

cudaError_t cudaMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device, size_t bytes,
                                cudaStream_t stream)
{
    return copy_between(line(to, from, bytes), to_device, from_device, stream, ASYNCHRONOUS);
}

static cudaError_t copy_box_between(const struct cudaMemcpy3DPeerParms *copy, cudaStream_t stream,
                                    enum manner manner)
{
    REQUIRE_POINTER(copy);
    struct cudaMemcpy3DParms plain = {copy->srcArray, copy->srcPos, copy->srcPtr,          copy->dstArray,
                                      copy->dstPos,   copy->dstPtr, .extent = copy->extent};
    TRY(replace_arrays(&plain));
    struct transfer model = {.to = corner_of(plain.dstPtr, plain.dstPos),
                             .from = corner_of(plain.srcPtr, plain.srcPos),
                             .extent = plain.extent};
    return copy_between(model, copy->dstDevice, copy->srcDevice, stream, manner);
}

cudaError_t cudaMemcpy3DPeer(const struct cudaMemcpy3DPeerParms *copy)
{
    return copy_box_between(copy, NULL, BLOCKING);
}

cudaError_t cudaMemcpy3DPeerAsync(const struct cudaMemcpy3DPeerParms *copy, cudaStream_t stream)
{
    return copy_box_between(copy, stream, ASYNCHRONOUS);
}

static cudaError_t fill(cudaPitchedPtr to, int value, cudaExtent extent, cudaStream_t stream,
                        enum manner manner)
{
    struct transfer model = {.to = corner_of(to, (cudaPos){0}),
                             .extent = extent,
                             .is_fill = true,
                             .value = (unsigned char)value,
                             .element_bytes = 1};
    return enqueue_transfer(model, cudaMemcpyHostToDevice, stream, manner);
}

cudaError_t fill_elements(const struct cudaMemsetParams *parameters, cudaStream_t stream)
{
    REQUIRE_POINTER(parameters);
    size_t size = parameters->elementSize, width;
    REQUIRE((size == 1 || size == 2 || size == 4) && !__builtin_mul_overflow(size, parameters->width, &width),
            cudaErrorInvalidValue, "an element has 1, 2 or 4 bytes.");
    struct transfer model = plane(parameters->dst, parameters->height > 1 ? parameters->pitch : width, NULL,
                                  0, width, parameters->height);
    model.is_fill = true;
    model.value = parameters->value;
    model.element_bytes = parameters->elementSize;
    return enqueue_transfer(model, cudaMemcpyHostToDevice, stream, ASYNCHRONOUS);
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent)
{
    return fill(to, value, extent, NULL, BLOCKING);
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent, cudaStream_t stream)
{
    return fill(to, value, extent, stream, ASYNCHRONOUS);
}

cudaError_t cudaMemset2D(void *to, size_t pitch, int value, size_t width, size_t height)
{
    return cudaMemset3D((cudaPitchedPtr){to, pitch, width, height}, value, (cudaExtent){width, height, 1});
}

cudaError_t cudaMemset2DAsync(void *to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream)
{
    return cudaMemset3DAsync((cudaPitchedPtr){to, pitch, width, height}, value,
                             (cudaExtent){width, height, 1}, stream);
}

cudaError_t cudaMemset(void *to, int value, size_t bytes)
{
    return cudaMemset2D(to, bytes, value, bytes, 1);
}

cudaError_t cudaMemsetAsync(void *to, int value, size_t bytes, cudaStream_t stream)
{
    return cudaMemset2DAsync(to, bytes, value, bytes, 1, stream);
}

/* `outer` is the direction that has the host at the other end. */
static cudaError_t find_part(const void *symbol, size_t offset, size_t bytes, enum cudaMemcpyKind kind,
                             enum cudaMemcpyKind outer, char **part)
{
    size_t whole;
    TRY(find_variable(symbol, (void **)part, &whole));
    REQUIRE(fits_within(offset, bytes, whole), cudaErrorInvalidValue,
            "%zu bytes from byte %zu on are more than the variable's %zu.", bytes, offset, whole);
    REQUIRE(kind == outer || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault,
            cudaErrorInvalidMemcpyDirection, "the direction %d has the variable on the host.", kind);
    *part += offset;
    return cudaSuccess;
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t bytes, size_t offset,
                               enum cudaMemcpyKind kind)
{
    char *to;
    TRY(find_part(symbol, offset, bytes, kind, cudaMemcpyHostToDevice, &to));
    return cudaMemcpy(to, from, bytes, kind);
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t bytes, size_t offset,
                                    enum cudaMemcpyKind kind, cudaStream_t stream)
{
    char *to;
    TRY(find_part(symbol, offset, bytes, kind, cudaMemcpyHostToDevice, &to));
    return cudaMemcpyAsync(to, from, bytes, kind, stream);
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t bytes, size_t offset,
                                 enum cudaMemcpyKind kind)
{
    char *from;
    TRY(find_part(symbol, offset, bytes, kind, cudaMemcpyDeviceToHost, &from));
    return cudaMemcpy(to, from, bytes, kind);
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t bytes, size_t offset,
                                      enum cudaMemcpyKind kind, cudaStream_t stream)
{
    char *from;
    TRY(find_part(symbol, offset, bytes, kind, cudaMemcpyDeviceToHost, &from));
    return cudaMemcpyAsync(to, from, bytes, kind, stream);
}
