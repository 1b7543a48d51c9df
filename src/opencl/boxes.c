#include "opencl/boxes.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "opencl/platform.h"
#include "runtime/checking.h"

static char *row_of(const struct box *box, const size_t region[3], size_t row)
{
    return box->start + row / region[1] * box->slice_pitch + row % region[1] * box->row_pitch;
}

/* The rows of each box lie in ascending order. */
bool boxes_overlap(const struct box *a, const struct box *b, const size_t region[3])
{
    size_t rows = region[1] * region[2];
    for (size_t in_a = 0, in_b = 0; in_a < rows && in_b < rows;) {
        const char *of_a = row_of(a, region, in_a), *of_b = row_of(b, region, in_b);
        if (of_a + region[0] <= of_b)
            in_a++;
        else if (of_b + region[0] <= of_a)
            in_b++;
        else
            return true;
    }
    return false;
}

struct copy {
    struct work work;
    void *owners[2];
    struct box to, from;
    size_t region[3];
};

static bool copy_row(const struct copy *copy, char *to, const char *from, struct heddle_error *error)
{
    size_t bytes = copy->region[0];
    if (copy->to.is_host)
        heddle_check_access(to, bytes, true);
    if (copy->from.is_host)
        heddle_check_access(from, bytes, false);
    if (copy->to.is_host)
        return heddle_memory_read(runtime_device(), to, from, bytes, error);
    return copy->from.is_host ? heddle_memory_write(runtime_device(), to, from, bytes, error)
                              : heddle_memory_copy(runtime_device(), to, from, bytes, error);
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

cl_int submit_copy(const struct submission *submission, struct box to, struct box from,
                   const size_t region[3])
{
    struct copy *copy = malloc(sizeof *copy);
    REQUIRE_MEMORY(copy);
    *copy = (struct copy){{run_copy, copy->owners, .object_count = COUNT_OF(copy->owners)},
                          {to.owner, from.owner},
                          to,
                          from,
                          {region[0], region[1], region[2]}};
    join_rows(copy);
    return submit(submission, &copy->work);
}

enum { LONGEST_PATTERN = sizeof(cl_long16), FILL_BLOCK = 4 * LONGEST_PATTERN };

struct fill {
    struct work work;
    void *owner;
    struct box box;
    size_t region[3];
    char block[FILL_BLOCK]; /* the pattern, repeated */
};

/* One block comes from the host, and each copy on the GPU doubles what is filled. */
static bool fill_on_gpu(const struct fill *fill, char *row, struct heddle_error *error)
{
    size_t bytes = fill->region[0];
    bool is_well = heddle_memory_write(runtime_device(), row, fill->block, MIN(bytes, FILL_BLOCK), error);
    for (size_t done = FILL_BLOCK; is_well && done < bytes; done *= 2)
        is_well = heddle_memory_copy(runtime_device(), row + done, row, MIN(done, bytes - done), error);
    return is_well;
}

static bool fill_row(const struct fill *fill, char *row, struct heddle_error *error)
{
    if (!device_limits()->is_host_addressable)
        return fill_on_gpu(fill, row, error);
    size_t bytes = fill->region[0];
    heddle_check_access(row, bytes, true);
    for (size_t done = 0; done < bytes; done += FILL_BLOCK)
        memcpy(row + done, fill->block, MIN(bytes - done, FILL_BLOCK));
    return true;
}

static bool run_fill(struct work *work, struct heddle_error *error)
{
    const struct fill *fill = (struct fill *)work;
    for (size_t row = 0; row < fill->region[1] * fill->region[2]; row++)
        if (!fill_row(fill, row_of(&fill->box, fill->region, row), error))
            return false;
    return true;
}

cl_int check_pattern(const void *pattern, size_t pattern_bytes, size_t start, size_t bytes)
{
    REQUIRE(pattern && pattern_bytes > 0 && pattern_bytes <= LONGEST_PATTERN && powerof2(pattern_bytes),
            CL_INVALID_VALUE, "the pattern is null, or its size is no power of two up to %d.",
            LONGEST_PATTERN);
    REQUIRE(start % pattern_bytes == 0 && bytes % pattern_bytes == 0, CL_INVALID_VALUE,
            "the start and the size are not both multiples of the pattern's %zu bytes.", pattern_bytes);
    return CL_SUCCESS;
}

cl_int submit_fill(const struct submission *submission, struct box box, const size_t region[3],
                   const void *pattern, size_t pattern_bytes)
{
    struct fill *fill = malloc(sizeof *fill);
    REQUIRE_MEMORY(fill);
    *fill = (struct fill){
        {run_fill, &fill->owner, .object_count = 1}, box.owner, box, {region[0], region[1], region[2]}, {0}};
    for (size_t done = 0; done < FILL_BLOCK; done += pattern_bytes)
        memcpy(fill->block + done, pattern, pattern_bytes);
    return submit(submission, &fill->work);
}
