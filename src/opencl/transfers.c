/* Reads, writes, copies and fills. A plain copy is a box of one row. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "opencl/buffer.h"
#include "opencl/platform.h"
#include "runtime/checking.h"

/* One end of a copy, as the call describes it. */
struct side {
    cl_mem buffer; /* or else: */
    const void *host;
    const size_t *origin;
    size_t row_pitch, slice_pitch;
    bool is_host;
};

struct box {
    char *start;
    size_t row_pitch, slice_pitch;
};

struct copy {
    struct work work;
    void *buffers[2];
    struct box to, from;
    size_t region[3];
};

static char *row_of(const struct box *box, const size_t region[3], size_t row)
{
    return box->start + row / region[1] * box->slice_pitch + row % region[1] * box->row_pitch;
}

static bool copy_row(const struct copy *copy, char *to, const char *from, struct heddle_error *error)
{
    if (!copy->buffers[0]) {
        heddle_check_access(to, copy->region[0], true);
        return heddle_memory_read(runtime_device(), to, from, copy->region[0], error);
    }
    if (!copy->buffers[1]) {
        heddle_check_access(from, copy->region[0], false);
        return heddle_memory_write(runtime_device(), to, from, copy->region[0], error);
    }
    return heddle_memory_copy(runtime_device(), to, from, copy->region[0], error);
}

/* Each copy costs a GPU some microseconds, so rows with no gaps between them become one. */
static void join_rows(struct copy *copy)
{
    size_t *region = copy->region;
    if (copy->to.row_pitch != region[0] || copy->from.row_pitch != region[0])
        return;
    region[0] *= region[1];
    region[1] = 1;
    if (copy->to.slice_pitch != region[0] || copy->from.slice_pitch != region[0])
        return;
    region[0] *= region[2];
    region[2] = 1;
}

static bool run_copy(struct work *work, struct heddle_error *error)
{
    const struct copy *copy = (struct copy *)work;
    const size_t *region = copy->region;
    for (size_t row = 0; row < region[1] * region[2]; row++)
        if (!copy_row(copy, row_of(&copy->to, region, row), row_of(&copy->from, region, row), error))
            return false;
    return true;
}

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
    *box = (struct box){.row_pitch = side->row_pitch ? side->row_pitch : region[0]};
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

/* The rows of each box lie in ascending order. */
static bool boxes_overlap(const struct copy *copy)
{
    size_t rows = copy->region[1] * copy->region[2];
    for (size_t to = 0, from = 0; to < rows && from < rows;) {
        const char *written = row_of(&copy->to, copy->region, to),
                   *read = row_of(&copy->from, copy->region, from);
        if (written + copy->region[0] <= read)
            to++;
        else if (read + copy->region[0] <= written)
            from++;
        else
            return true;
    }
    return false;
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
    struct copy copy = {.buffers = {to.buffer, from.buffer}, .region = {region[0], region[1], region[2]}};
    TRY(place_box(&from, region, &copy.from));
    TRY(place_box(&to, region, &copy.to));
    if (!to.is_host && !from.is_host) {
        REQUIRE(to.buffer != from.buffer || copy.to.row_pitch == copy.from.row_pitch ||
                    copy.to.slice_pitch == copy.from.slice_pitch,
                CL_INVALID_VALUE, "a copy within one buffer has other pitches at each end.");
        REQUIRE(whole_of(to.buffer) != whole_of(from.buffer) || !boxes_overlap(&copy), CL_MEM_COPY_OVERLAP,
                "the source and the destination overlap.");
    }
    join_rows(&copy);
    struct copy *kept = malloc(sizeof *kept);
    REQUIRE_MEMORY(kept);
    *kept = copy;
    kept->work = (struct work){run_copy, kept->buffers, .object_count = COUNT_OF(kept->buffers)};
    return submit(&submission, &kept->work);
}

#define TRIPLE(x, y, z) ((const size_t[]){x, y, z})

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

enum { LONGEST_PATTERN = sizeof(cl_long16), FILL_BLOCK = 4 * LONGEST_PATTERN };

struct fill {
    struct work work;
    void *buffer;
    char *start;
    size_t bytes;
    char block[FILL_BLOCK]; /* the pattern, repeated */
};

/* One block comes from the host, and each copy on the GPU doubles what is filled. */
static bool fill_on_gpu(const struct fill *fill, struct heddle_error *error)
{
    bool is_well =
        heddle_memory_write(runtime_device(), fill->start, fill->block, MIN(fill->bytes, FILL_BLOCK), error);
    for (size_t done = FILL_BLOCK; is_well && done < fill->bytes; done *= 2)
        is_well = heddle_memory_copy(runtime_device(), fill->start + done, fill->start,
                                     MIN(done, fill->bytes - done), error);
    return is_well;
}

static bool run_fill(struct work *work, struct heddle_error *error)
{
    const struct fill *fill = (struct fill *)work;
    if (!device_limits()->is_host_addressable)
        return fill_on_gpu(fill, error);
    heddle_check_access(fill->start, fill->bytes, true);
    for (size_t done = 0; done < fill->bytes; done += FILL_BLOCK)
        memcpy(fill->start + done, fill->block, MIN(fill->bytes - done, FILL_BLOCK));
    return true;
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void *pattern, size_t pattern_bytes,
                           size_t offset, size_t bytes, cl_uint wait_count, const cl_event *wait_list,
                           cl_event *event)
{
    struct submission submission = {queue, CL_COMMAND_FILL_BUFFER, wait_count, wait_list, event, false};
    TRY(check_submission(&submission));
    TRY(check_buffer(queue, buffer, 0));
    TRY(check_span(buffer, offset, bytes));
    REQUIRE(pattern && pattern_bytes > 0 && pattern_bytes <= LONGEST_PATTERN && powerof2(pattern_bytes),
            CL_INVALID_VALUE, "the pattern is null, or its size is no power of two up to %d.",
            LONGEST_PATTERN);
    REQUIRE(offset % pattern_bytes == 0 && bytes % pattern_bytes == 0, CL_INVALID_VALUE,
            "the offset and the size are not both multiples of the pattern's %zu bytes.", pattern_bytes);
    struct fill *fill = malloc(sizeof *fill);
    REQUIRE_MEMORY(fill);
    *fill = (struct fill){
        {run_fill, &fill->buffer, .object_count = 1}, buffer, buffer->memory + offset, bytes, {0}};
    for (size_t done = 0; done < FILL_BLOCK; done += pattern_bytes)
        memcpy(fill->block + done, pattern, pattern_bytes);
    return submit(&submission, &fill->work);
}
