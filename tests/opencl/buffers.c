/* Buffers, and the commands that move their data. */
#include <string.h>

#include "support.h"

enum { BYTES = 1024 };

static unsigned char ramp[BYTES], got[BYTES];

static cl_mem ramp_buffer(cl_mem_flags flags)
{
    for (int i = 0; i < BYTES; i++)
        ramp[i] = (unsigned char)(i % 251);
    return clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, BYTES, ramp, NULL);
}

static void read_all(cl_mem buffer)
{
    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, BYTES, got, NO_EVENTS));
}

static cl_mem part_of(cl_mem buffer, cl_mem_flags flags, size_t origin, size_t bytes, cl_int *status)
{
    return clCreateSubBuffer(buffer, flags, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){origin, bytes},
                             status);
}

TEST(bad_buffers_are_refused)
{
    REFUSED(clCreateBuffer(context, 0, 0, NULL, &status), CL_INVALID_BUFFER_SIZE);
    REFUSED(clCreateBuffer(context, 0, SIZE_MAX, NULL, &status), CL_INVALID_BUFFER_SIZE);
    REFUSED(clCreateBuffer(context, 0, 4, got, &status), CL_INVALID_HOST_PTR);
    REFUSED(clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 4, NULL, &status), CL_INVALID_HOST_PTR);
    REFUSED(clCreateBuffer(context, CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR, 4, got, &status),
            CL_INVALID_VALUE);
    REFUSED(clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4, NULL, &status),
            CL_INVALID_VALUE);
}

TEST(transfers_stay_inside_and_obey_the_flags)
{
    cl_mem buffer = ramp_buffer(CL_MEM_HOST_READ_ONLY);
    assert_int_equal(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 1, BYTES, got, NO_EVENTS), CL_INVALID_VALUE);
    assert_int_equal(clEnqueueReadBuffer(queue, buffer, CL_TRUE, SIZE_MAX, 2, got, NO_EVENTS),
                     CL_INVALID_VALUE);
    assert_int_equal(clEnqueueReadBufferRect(queue, buffer, CL_TRUE, SIZES(0, 1UL << 63, 0), SIZES(0, 0, 0),
                                             SIZES(2, 2, 1), 0, 0, 0, 0, got, NO_EVENTS),
                     CL_INVALID_VALUE);
    assert_int_equal(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 1, got, NO_EVENTS),
                     CL_INVALID_OPERATION);
    REFUSED(clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_WRITE, 0, 1, NO_EVENTS, &status),
            CL_INVALID_OPERATION);
    cl_context other = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    assert_int_equal(
        clEnqueueCopyBuffer(queue, buffer, clCreateBuffer(other, 0, 1, NULL, NULL), 0, 0, 1, NO_EVENTS),
        CL_INVALID_CONTEXT);
}

TEST(a_sub_buffer_is_a_window_that_keeps_its_parent)
{
    cl_mem buffer = ramp_buffer(CL_MEM_READ_ONLY), part = part_of(buffer, 0, 256, 8, NULL);
    REFUSED(part_of(buffer, 0, 4, 8, &status), CL_MISALIGNED_SUB_BUFFER_OFFSET);
    REFUSED(part_of(buffer, 0, BYTES, 1, &status), CL_INVALID_VALUE);
    REFUSED(part_of(buffer, CL_MEM_READ_WRITE, 0, 8, &status), CL_INVALID_VALUE);
    REFUSED(part_of(part, 0, 0, 1, &status), CL_INVALID_MEM_OBJECT);
    assert_int_equal(ASK(cl_mem_flags, clGetMemObjectInfo, part, CL_MEM_FLAGS),
                     CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR);
    assert_int_equal(clEnqueueCopyBuffer(queue, buffer, part, 250, 0, 8, NO_EVENTS), CL_MEM_COPY_OVERLAP);
    OK(clEnqueueCopyBuffer(queue, buffer, part, 248, 0, 8, NO_EVENTS));
    OK(clReleaseMemObject(buffer));
    OK(clEnqueueReadBuffer(queue, part, CL_TRUE, 0, 8, got, NO_EVENTS));
    assert_memory_equal(got, ramp + 248, 8);
}

TEST(boxes_move_with_their_pitches)
{
    cl_mem buffer = ramp_buffer(0);
    unsigned char box[2][4][5] = {0};
    OK(clEnqueueReadBufferRect(queue, buffer, CL_TRUE, SIZES(1, 2, 1), SIZES(2, 1, 0), SIZES(3, 3, 2), 16,
                               128, 5, 20, box, NO_EVENTS));
    for (int i = 0; i < 40; i++) {
        int z = i / 20, y = i / 5 % 4, x = i % 5;
        assert_int_equal(box[z][y][x], x >= 2 && y >= 1 ? ramp[(z + 1) * 128 + (y + 1) * 16 + x - 1] : 0);
    }
    OK(clEnqueueWriteBufferRect(queue, buffer, CL_TRUE, SIZES(0, 0, 0), SIZES(2, 1, 0), SIZES(1, 2, 1), 8, 0,
                                5, 0, box, NO_EVENTS));
    read_all(buffer);
    ramp[0] = box[0][1][2];
    ramp[8] = box[0][2][2];
    assert_memory_equal(got, ramp, BYTES);
}

TEST(interleaved_boxes_do_not_overlap)
{
    cl_mem buffer = ramp_buffer(0);
    assert_int_equal(clEnqueueCopyBufferRect(queue, buffer, buffer, SIZES(0, 0, 0), SIZES(7, 3, 0),
                                             SIZES(8, 4, 1), 16, 0, 16, 0, NO_EVENTS),
                     CL_MEM_COPY_OVERLAP);
    OK(clEnqueueCopyBufferRect(queue, buffer, buffer, SIZES(0, 0, 0), SIZES(8, 0, 0), SIZES(8, 4, 1), 16, 0,
                               16, 0, NO_EVENTS));
    read_all(buffer);
    for (int i = 0; i < BYTES; i++)
        assert_int_equal(got[i], ramp[i < 64 ? i & ~8 : i]);
}

TEST(a_fill_repeats_its_pattern)
{
    cl_mem buffer = ramp_buffer(0);
    assert_int_equal(clEnqueueFillBuffer(queue, buffer, "abc", 3, 0, 3, NO_EVENTS), CL_INVALID_VALUE);
    assert_int_equal(clEnqueueFillBuffer(queue, buffer, "abcd", 4, 2, 4, NO_EVENTS), CL_INVALID_VALUE);
    OK(clEnqueueFillBuffer(queue, buffer, "abcd", 4, 4, 1000, NO_EVENTS));
    read_all(buffer);
    for (int i = 0; i < BYTES; i++)
        assert_int_equal(got[i], i >= 4 && i < 1004 ? 'a' + i % 4 : ramp[i]);
}

TEST(mappings_are_counted)
{
    cl_mem buffer = ramp_buffer(CL_MEM_ALLOC_HOST_PTR);
    unsigned char *mapped =
        clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 10, 4, NO_EVENTS, NULL);
    assert_int_equal(mapped[0]++, 10);
    assert_int_equal(ASK(cl_uint, clGetMemObjectInfo, buffer, CL_MEM_MAP_COUNT), 1);
    assert_int_equal(clEnqueueUnmapMemObject(queue, buffer, mapped + 1, NO_EVENTS), CL_INVALID_VALUE);
    OK(clEnqueueUnmapMemObject(queue, buffer, mapped, NO_EVENTS));
    assert_int_equal(clEnqueueUnmapMemObject(queue, buffer, mapped, NO_EVENTS), CL_INVALID_VALUE);
    read_all(buffer);
    assert_int_equal(got[10], 11);
    assert_ptr_equal(clEnqueueMapBuffer(queue, wrap(got, BYTES), CL_TRUE, CL_MAP_READ, 3, 1, NO_EVENTS, NULL),
                     got + 3);
}

static void note_death(cl_mem buffer, void *is_dead)
{
    (void)buffer;
    *(bool *)is_dead = true;
}

TEST(a_waiting_unmap_keeps_its_buffer)
{
    bool is_dead = false;
    cl_mem buffer = ramp_buffer(0);
    cl_event gate = clCreateUserEvent(context, NULL);
    OK(clSetMemObjectDestructorCallback(buffer, note_death, &is_dead));
    void *mapped = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, 1, NO_EVENTS, NULL);
    OK(clEnqueueUnmapMemObject(queue, buffer, mapped, 1, &gate, NULL));
    OK(clReleaseMemObject(buffer));
    assert_false(is_dead);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_true(is_dead);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_buffers_are_refused),
        cmocka_unit_test(transfers_stay_inside_and_obey_the_flags),
        cmocka_unit_test(a_sub_buffer_is_a_window_that_keeps_its_parent),
        cmocka_unit_test(boxes_move_with_their_pitches),
        cmocka_unit_test(interleaved_boxes_do_not_overlap),
        cmocka_unit_test(a_fill_repeats_its_pattern),
        cmocka_unit_test(mappings_are_counted),
        cmocka_unit_test(a_waiting_unmap_keeps_its_buffer),
    };
    return RUN_TESTS(tests);
}
