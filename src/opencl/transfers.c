/* Reads, writes, copies and fills of buffers. */
#include "opencl/boxes.h"
#include "opencl/buffer.h"

/* One end of a copy, as the call describes it. */
struct side {
    cl_mem buffer; /* or else: */
    const void *host;
    const size_t *origin;
    size_t row_pitch, slice_pitch;
    bool is_host;
};

/* Saturates, so that a sum which overflows lies outside every buffer. */
static size_t offset_in(const struct box *box, size_t x, size_t y, size_t z)
{
    size_t rows, slices;
    if (__builtin_mul_overflow(y, box->row_pitch, &rows) ||
        __builtin_mul_overflow(z, box->slice_pitch, &slices))
        return SIZE_MAX;
    return __builtin_elementwise_add_sat(x, __builtin_elementwise_add_sat(rows, slices));
}

static cl_int place_box(const struct side *side, const size_t region[3], struct box *box)
{
    REQUIRE(side->origin, CL_INVALID_VALUE, "an origin is null.");
    REQUIRE(!side->is_host || side->host, CL_INVALID_VALUE, "the host pointer is null.");
    *box = (struct box){.row_pitch = side->row_pitch ? side->row_pitch : region[0],
                        .owner = side->buffer,
                        .is_host = side->is_host};
    size_t least_slice = offset_in(box, 0, region[1], 0);
    box->slice_pitch = side->slice_pitch ? side->slice_pitch : least_slice;
    REQUIRE(box->row_pitch >= region[0], CL_INVALID_VALUE,
            "the row pitch %zu is less than a row of %zu bytes.", box->row_pitch, region[0]);
    REQUIRE(box->slice_pitch >= least_slice, CL_INVALID_VALUE,
            "the slice pitch %zu is less than a slice of %zu bytes.", box->slice_pitch, least_slice);
    size_t offset = offset_in(box, side->origin[0], side->origin[1], side->origin[2]);
    if (!side->is_host)
        TRY(check_span(side->buffer, offset, offset_in(box, region[0], region[1] - 1, region[2] - 1)));
    box->start = (side->is_host ? (char *)side->host : side->buffer->memory) + offset;
    return CL_SUCCESS;
}

static cl_int enqueue_copy(struct submission submission, struct side to, struct side from,
                           const size_t *region)
{
    TRY(check_submission(&submission));
    if (!from.is_host)
        TRY(check_buffer(submission.queue, from.buffer, to.is_host ? HOST_READS : 0));
    if (!to.is_host)
        TRY(check_buffer(submission.queue, to.buffer, from.is_host ? HOST_WRITES : 0));
    /* OpenCL 3.0 lets a plain read, write or copy be empty. */
    bool is_plain = submission.type == CL_COMMAND_READ_BUFFER || submission.type == CL_COMMAND_WRITE_BUFFER ||
                    submission.type == CL_COMMAND_COPY_BUFFER;
    REQUIRE(region && (region[0] || is_plain) && region[1] && region[2], CL_INVALID_VALUE,
            "the region is null or empty.");
    struct box source, target;
    TRY(place_box(&from, region, &source));
    TRY(place_box(&to, region, &target));
    if (!to.is_host && !from.is_host) {
        REQUIRE(to.buffer != from.buffer || target.row_pitch == source.row_pitch ||
                    target.slice_pitch == source.slice_pitch,
                CL_INVALID_VALUE, "a copy within one buffer has other pitches at each end.");
        REQUIRE(whole_of(to.buffer) != whole_of(from.buffer) || !boxes_overlap(&target, &source, region),
                CL_MEM_COPY_OVERLAP, "the source and the destination overlap.");
    }
    return submit_copy(&submission, target, source, region);
}

static struct side in_buffer(cl_mem buffer, const size_t *origin, size_t row_pitch, size_t slice_pitch)
{
    return (struct side){
        .buffer = buffer, .origin = origin, .row_pitch = row_pitch, .slice_pitch = slice_pitch};
}

static struct side on_host(const void *host, const size_t *origin, size_t row_pitch, size_t slice_pitch)
{
    return (struct side){NULL, host, origin, row_pitch, slice_pitch, true};
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t bytes,
                           void *host, cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    return enqueue_copy(
        (struct submission){queue, CL_COMMAND_READ_BUFFER, wait_count, wait_list, event, blocks},
        on_host(host, TRIPLE(0, 0, 0), 0, 0), in_buffer(buffer, TRIPLE(offset, 0, 0), 0, 0),
        TRIPLE(bytes, 1, 1));
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                            size_t bytes, const void *host, cl_uint wait_count, const cl_event *wait_list,
                            cl_event *event)
{
    return enqueue_copy(
        (struct submission){queue, CL_COMMAND_WRITE_BUFFER, wait_count, wait_list, event, blocks},
        in_buffer(buffer, TRIPLE(offset, 0, 0), 0, 0), on_host(host, TRIPLE(0, 0, 0), 0, 0),
        TRIPLE(bytes, 1, 1));
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                           size_t to_offset, size_t bytes, cl_uint wait_count, const cl_event *wait_list,
                           cl_event *event)
{
    return enqueue_copy(
        (struct submission){queue, CL_COMMAND_COPY_BUFFER, wait_count, wait_list, event, false},
        in_buffer(to, TRIPLE(to_offset, 0, 0), 0, 0), in_buffer(from, TRIPLE(from_offset, 0, 0), 0, 0),
        TRIPLE(bytes, 1, 1));
}

cl_int clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocks, const size_t *origin,
                               const size_t *host_origin, const size_t *region, size_t row_pitch,
                               size_t slice_pitch, size_t host_row_pitch, size_t host_slice_pitch, void *host,
                               cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    return enqueue_copy(
        (struct submission){queue, CL_COMMAND_READ_BUFFER_RECT, wait_count, wait_list, event, blocks},
        on_host(host, host_origin, host_row_pitch, host_slice_pitch),
        in_buffer(buffer, origin, row_pitch, slice_pitch), region);
}

cl_int clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocks, const size_t *origin,
                                const size_t *host_origin, const size_t *region, size_t row_pitch,
                                size_t slice_pitch, size_t host_row_pitch, size_t host_slice_pitch,
                                const void *host, cl_uint wait_count, const cl_event *wait_list,
                                cl_event *event)
{
    return enqueue_copy(
        (struct submission){queue, CL_COMMAND_WRITE_BUFFER_RECT, wait_count, wait_list, event, blocks},
        in_buffer(buffer, origin, row_pitch, slice_pitch),
        on_host(host, host_origin, host_row_pitch, host_slice_pitch), region);
}

cl_int clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem from, cl_mem to, const size_t *from_origin,
                               const size_t *to_origin, const size_t *region, size_t from_row_pitch,
                               size_t from_slice_pitch, size_t to_row_pitch, size_t to_slice_pitch,
                               cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    return enqueue_copy(
        (struct submission){queue, CL_COMMAND_COPY_BUFFER_RECT, wait_count, wait_list, event, false},
        in_buffer(to, to_origin, to_row_pitch, to_slice_pitch),
        in_buffer(from, from_origin, from_row_pitch, from_slice_pitch), region);
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void *pattern, size_t pattern_bytes,
                           size_t offset, size_t bytes, cl_uint wait_count, const cl_event *wait_list,
                           cl_event *event)
{
    struct submission submission = {queue, CL_COMMAND_FILL_BUFFER, wait_count, wait_list, event, false};
    TRY(check_submission(&submission));
    TRY(check_buffer(queue, buffer, 0));
    TRY(check_span(buffer, offset, bytes));
    TRY(check_pattern(pattern, pattern_bytes, offset, bytes));
    return submit_fill(&submission, (struct box){buffer->memory + offset, .owner = buffer},
                       TRIPLE(bytes, 1, 1), pattern, pattern_bytes);
}
