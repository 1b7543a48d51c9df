/* Reads, writes, copies and fills of images. */
#include <string.h>

#include "opencl/image.h"

#define IN_BYTES(image, region) TRIPLE((region)[0] * texel_bytes((image)->format), (region)[1], (region)[2])

static cl_int place_on_host(cl_mem image, const size_t region[3], const void *host, size_t row_pitch,
                            size_t slice_pitch, struct box *box)
{
    bool is_lines = image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
    size_t row = region[0] * texel_bytes(image->format);
    REQUIRE(host, CL_INVALID_VALUE, "the host pointer is null.");
    row_pitch = row_pitch ? row_pitch : row;
    size_t slice = row_pitch * (is_lines ? 1 : region[1]);
    slice_pitch = slice_pitch && has_slices(image->type) ? slice_pitch : slice;
    REQUIRE(row_pitch >= row && slice_pitch >= slice, CL_INVALID_VALUE,
            "a pitch is less than a row or a slice of the region.");
    *box = (struct box){(char *)host, is_lines ? slice_pitch : row_pitch, slice_pitch, .is_host = true};
    return CL_SUCCESS;
}

static cl_int copy_with_host(struct submission submission, cl_mem image, const size_t *origin,
                             const size_t *region, size_t row_pitch, size_t slice_pitch, const void *host)
{
    bool reads = submission.type == CL_COMMAND_READ_IMAGE;
    struct box inside, outside;
    TRY(check_submission(&submission));
    TRY(place_in_image(submission.queue, image, reads ? HOST_READS : HOST_WRITES, origin, region, &inside));
    TRY(place_on_host(image, region, host, row_pitch, slice_pitch, &outside));
    return submit_copy(&submission, reads ? outside : inside, reads ? inside : outside,
                       IN_BYTES(image, region));
}

cl_int clEnqueueReadImage(cl_command_queue queue, cl_mem image, cl_bool blocks, const size_t *origin,
                          const size_t *region, size_t row_pitch, size_t slice_pitch, void *host,
                          cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    return copy_with_host(
        (struct submission){queue, CL_COMMAND_READ_IMAGE, wait_count, wait_list, event, blocks}, image,
        origin, region, row_pitch, slice_pitch, host);
}

cl_int clEnqueueWriteImage(cl_command_queue queue, cl_mem image, cl_bool blocks, const size_t *origin,
                           const size_t *region, size_t row_pitch, size_t slice_pitch, const void *host,
                           cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    return copy_with_host(
        (struct submission){queue, CL_COMMAND_WRITE_IMAGE, wait_count, wait_list, event, blocks}, image,
        origin, region, row_pitch, slice_pitch, host);
}

static cl_int copy_apart(const struct submission *submission, struct box to, struct box from,
                         const size_t region[3])
{
    REQUIRE(whole_of(to.owner) != whole_of(from.owner) || !boxes_overlap(&to, &from, region),
            CL_MEM_COPY_OVERLAP, "the source and the destination overlap.");
    return submit_copy(submission, to, from, region);
}

cl_int clEnqueueCopyImage(cl_command_queue queue, cl_mem from, cl_mem to, const size_t *from_origin,
                          const size_t *to_origin, const size_t *region, cl_uint wait_count,
                          const cl_event *wait_list, cl_event *event)
{
    struct submission submission = {queue, CL_COMMAND_COPY_IMAGE, wait_count, wait_list, event, false};
    struct box source, target;
    TRY(check_submission(&submission));
    TRY(place_in_image(queue, from, 0, from_origin, region, &source));
    TRY(place_in_image(queue, to, 0, to_origin, region, &target));
    REQUIRE(from->descriptor.channel_order == to->descriptor.channel_order &&
                from->descriptor.channel_type == to->descriptor.channel_type,
            CL_IMAGE_FORMAT_MISMATCH, "the images have different formats.");
    return copy_apart(&submission, target, source, IN_BYTES(from, region));
}

static cl_int copy_with_buffer(struct submission submission, cl_mem image, const size_t *origin,
                               const size_t *region, cl_mem buffer, size_t offset)
{
    bool reads = submission.type == CL_COMMAND_COPY_IMAGE_TO_BUFFER;
    struct box inside;
    TRY(check_submission(&submission));
    TRY(check_buffer(submission.queue, buffer, 0));
    TRY(place_in_image(submission.queue, image, 0, origin, region, &inside));
    size_t row = region[0] * texel_bytes(image->format);
    TRY(check_span(buffer, offset, row * region[1] * region[2]));
    const struct box packed = {buffer->memory + offset, row, row * region[1], buffer, false};
    return copy_apart(&submission, reads ? packed : inside, reads ? inside : packed, IN_BYTES(image, region));
}

cl_int clEnqueueCopyImageToBuffer(cl_command_queue queue, cl_mem image, cl_mem buffer, const size_t *origin,
                                  const size_t *region, size_t offset, cl_uint wait_count,
                                  const cl_event *wait_list, cl_event *event)
{
    return copy_with_buffer(
        (struct submission){queue, CL_COMMAND_COPY_IMAGE_TO_BUFFER, wait_count, wait_list, event, false},
        image, origin, region, buffer, offset);
}

cl_int clEnqueueCopyBufferToImage(cl_command_queue queue, cl_mem buffer, cl_mem image, size_t offset,
                                  const size_t *origin, const size_t *region, cl_uint wait_count,
                                  const cl_event *wait_list, cl_event *event)
{
    return copy_with_buffer(
        (struct submission){queue, CL_COMMAND_COPY_BUFFER_TO_IMAGE, wait_count, wait_list, event, false},
        image, origin, region, buffer, offset);
}

cl_int clEnqueueFillImage(cl_command_queue queue, cl_mem image, const void *color, const size_t *origin,
                          const size_t *region, cl_uint wait_count, const cl_event *wait_list,
                          cl_event *event)
{
    struct submission submission = {queue, CL_COMMAND_FILL_IMAGE, wait_count, wait_list, event, false};
    struct box box;
    TRY(check_submission(&submission));
    TRY(place_in_image(queue, image, 0, origin, region, &box));
    REQUIRE(color, CL_INVALID_VALUE, "the color is null.");
    struct heddle_texel_format format = image->format;
    uint32_t given[HEDDLE_COMPONENTS] = {0};
    memcpy(given, color, image->descriptor.channel_order == CL_DEPTH ? sizeof *given : sizeof given);
    char texel[sizeof given];
    for (uint32_t channel = 0; channel <= format.last_channel; channel++) {
        uint32_t bits = heddle_pack_channel(
            format, heddle_component_for(format, channel, given[0], given[1], given[2], given[3]));
        memcpy(texel + (channel << format.channel_shift), &bits, (size_t)1 << format.channel_shift);
    }
    return submit_fill(&submission, box, IN_BYTES(image, region), texel, texel_bytes(format));
}
