/* Kernels' arguments, and the ranges that they run on. */
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support.h"

static cl_int try_run(cl_kernel kernel, cl_uint dimensions, const size_t *offset, const size_t *global,
                      const size_t *local)
{
    return clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, NO_EVENTS);
}

TEST(a_kernel_describes_itself)
{
    cl_kernel kernel =
        build(SOURCE(kernel __attribute__((reqd_work_group_size(4, 2, 1), vec_type_hint(uint4))) void run(
                  global const float4 *restrict in, local int *scratch, ushort count) {
                  local long own[5];
                  own[count] = 1;
              }),
              NULL);
    char text[64];
    OK(clGetKernelInfo(kernel, CL_KERNEL_ATTRIBUTES, sizeof text, text, NULL));
    assert_string_equal(text, "reqd_work_group_size(4,2,1) vec_type_hint(uint4)");
    OK(clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_TYPE_NAME, sizeof text, text, NULL));
    assert_string_equal(text, "float4*");
    OK(clGetKernelArgInfo(kernel, 2, CL_KERNEL_ARG_NAME, sizeof text, text, NULL));
    assert_string_equal(text, "count");
    assert_int_equal(ASK(cl_bitfield, clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_TYPE_QUALIFIER),
                     CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_RESTRICT);
    assert_int_equal(ASK(cl_uint, clGetKernelArgInfo, kernel, 1, CL_KERNEL_ARG_ADDRESS_QUALIFIER),
                     CL_KERNEL_ARG_ADDRESS_LOCAL);
    OK(clSetKernelArg(kernel, 1, 100, NULL));
    assert_int_equal(ASK(cl_ulong, clGetKernelWorkGroupInfo, kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE), 140);
    assert_int_equal(try_run(kernel, 2, NULL, SIZES(8, 8), SIZES(2, 4)), CL_INVALID_WORK_GROUP_SIZE);
}

TEST(bad_arguments_and_ranges_are_refused)
{
    cl_kernel kernel = build("kernel void run(global int *out, local int *scratch, int value) {}", NULL);
    cl_mem buffer = clCreateBuffer(context, 0, 4, NULL, NULL);
    long value = 8;
    assert_int_equal(clSetKernelArg(kernel, 3, 4, &value), CL_INVALID_ARG_INDEX);
    assert_int_equal(clSetKernelArg(kernel, 2, 8, &value), CL_INVALID_ARG_SIZE);
    assert_int_equal(clSetKernelArg(kernel, 2, 4, NULL), CL_INVALID_ARG_VALUE);
    assert_int_equal(clSetKernelArg(kernel, 1, 4, &value), CL_INVALID_ARG_VALUE);
    assert_int_equal(clSetKernelArg(kernel, 0, 8, &value), CL_INVALID_MEM_OBJECT);
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    OK(clSetKernelArg(kernel, 1, SIZE_MAX, NULL));
    assert_int_equal(try_run(kernel, 1, NULL, SIZES(1), NULL), CL_INVALID_KERNEL_ARGS);
    OK(clSetKernelArg(kernel, 2, 4, &value));
    assert_int_equal(try_run(kernel, 1, NULL, SIZES(1), NULL), CL_OUT_OF_RESOURCES);
    OK(clSetKernelArg(kernel, 1, 4, NULL));
    assert_int_equal(try_run(kernel, 4, NULL, SIZES(1, 1, 1, 1), NULL), CL_INVALID_WORK_DIMENSION);
    assert_int_equal(try_run(kernel, 1, SIZES(SIZE_MAX), SIZES(2), NULL), CL_INVALID_GLOBAL_OFFSET);
    assert_int_equal(try_run(kernel, 1, NULL, SIZES(10), SIZES(4)), CL_INVALID_WORK_GROUP_SIZE);
    assert_int_equal(try_run(kernel, 2, NULL, SIZES(64, 64), SIZES(64, 64)), CL_INVALID_WORK_GROUP_SIZE);
    assert_int_equal(try_run(kernel, 3, NULL, SIZES(1, 1, 128), SIZES(1, 1, 128)), CL_INVALID_WORK_ITEM_SIZE);
    OK(try_run(kernel, 3, NULL, SIZES(0, 4, 4), NULL));
    OK(clFinish(queue));
    OK(clReleaseMemObject(buffer));
    assert_int_equal(try_run(kernel, 1, NULL, SIZES(1), NULL), CL_INVALID_MEM_OBJECT);
}

TEST(a_launch_keeps_the_arguments_that_it_had)
{
    cl_kernel kernel = build(SOURCE(kernel void run(global long *out, long16 wide, int at, global int *none) {
                                 out[at] = wide.sf + !none;
                             }),
                             NULL);
    cl_long out[2] = {0};
    cl_event gate = clCreateUserEvent(context, NULL);
    cl_mem results = pass(kernel, 0, out, sizeof out);
    OK(clSetKernelArg(kernel, 3, sizeof(cl_mem), NULL));
    for (int at = 0; at < 2; at++) {
        OK(clSetKernelArg(kernel, 1, sizeof(cl_long16), &(cl_long16){.s[15] = 50 + at}));
        OK(clSetKernelArg(kernel, 2, sizeof at, &at));
        OK(clEnqueueTask(queue, kernel, 1, &gate, NULL));
    }
    OK(clReleaseKernel(kernel));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFinish(queue));
    fetch(results);
    assert_memory_equal(out, ((cl_long[]){51, 52}), sizeof out);
}

TEST(local_arguments_and_variables_lie_apart)
{
    cl_kernel kernel = build(SOURCE(kernel void run(global int *out, local char *bytes, local float16 *wide) {
                                 local int own[3];
                                 int i = get_local_id(0);
                                 bytes[i] = i, wide[i] = 10 * i, own[i] = 100 * get_global_id(0);
                                 barrier(CLK_LOCAL_MEM_FENCE);
                                 out[get_global_id(0)] =
                                     bytes[2 - i] + wide[2 - i].sf + own[2 - i] + (size_t)wide % 64;
                             }),
                             NULL);
    int out[6];
    pass(kernel, 0, out, sizeof out);
    OK(clSetKernelArg(kernel, 1, 3, NULL));
    OK(clSetKernelArg(kernel, 2, sizeof(cl_float16[3]), NULL));
    run(kernel, 1, SIZES(6), SIZES(3));
    assert_memory_equal(out, ((int[]){222, 111, 0, 522, 411, 300}), sizeof out);
}

static void assert_each_runs_once(cl_kernel kernel, const size_t global[3], const size_t *local)
{
    size_t count = global[0] * global[1] * global[2];
    int *visits = calloc(count + 1, sizeof *visits);
    pass(kernel, 0, visits, count * sizeof *visits);
    run(kernel, 3, global, local);
    for (size_t i = 0; i <= count; i++)
        assert_int_equal(visits[i], i < count);
    free(visits);
}

#define LINEAR_ID \
    "(get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0)"

TEST(the_driver_groups_any_range)
{
    static const size_t ranges[][3] = {{10007, 1, 1}, {1009, 7, 1}, {1, 1, 4099}, {96, 50, 3}};
    cl_kernel blind = build("kernel void run(global int *visits) { visits[" LINEAR_ID "]++; }", NULL);
    cl_kernel seeing = build("kernel void run(global int *visits) { for (int d = 0; d < 3; d++)"
                             "if (get_local_size(d) * get_num_groups(d) != get_global_size(d)) return;"
                             "visits[" LINEAR_ID "]++; }",
                             NULL);
    for (size_t i = 0; i < COUNT(ranges); i++) {
        assert_each_runs_once(blind, ranges[i], NULL);
        assert_each_runs_once(seeing, ranges[i], NULL);
    }
    assert_each_runs_once(blind, ranges[1], SIZES(1, 7, 1));
    /* More groups in y than a grid has blocks. */
    assert_each_runs_once(seeing, SIZES(1, 70000, 1), SIZES(1, 1, 1));
}

TEST(a_local_variable_keeps_the_groups_as_they_were_named)
{
    cl_kernel kernel = build(SOURCE(kernel void run(global int *visits) {
                                 local int own[2];
                                 own[visits[get_global_id(0)]] = get_global_id(0);
                                 visits[get_global_id(0)] = own[0] == get_global_id(0);
                             }),
                             NULL);
    assert_each_runs_once(kernel, SIZES(8192, 1, 1), SIZES(1, 1, 1));
}

TEST(a_local_id_that_is_read_through_a_pointer_keeps_the_groups)
{
    cl_kernel kernel = build(SOURCE(kernel void run(global int *visits) {
                                 int unused = get_group_id(0), id = get_local_id(0), *place = &id;
                                 visits[get_global_id(0)] += *place == 0;
                             }),
                             NULL);
    assert_each_runs_once(kernel, SIZES(8192, 1, 1), SIZES(1, 1, 1));
}

TEST(a_local_id_that_a_function_uses_keeps_the_groups)
{
    cl_kernel kernel =
        build(SOURCE(
                  int is_first(int unused, int id) { return id == 0; } kernel void run(global int *visits) {
                      visits[get_global_id(0)] += is_first(get_group_id(0), 2 * get_local_id(0));
                  }),
              NULL);
    assert_each_runs_once(kernel, SIZES(8192, 1, 1), SIZES(1, 1, 1));
}

TEST(the_terms_of_a_local_index_may_be_huge)
{
    enum { SIZE = 64 };
    cl_kernel kernel = build(SOURCE(kernel void run(global long *keys, long bias, int turns) {
                                 local int table[64];
                                 int t = get_local_id(0), sum = 0;
                                 table[t] = 3 * t;
                                 barrier(CLK_LOCAL_MEM_FENCE);
                                 for (int i = 0; i < turns; i++)
                                     sum += table[bias + keys[t + i]];
                                 keys[t] = sum;
                             }),
                             NULL);
    cl_long keys[SIZE], bias = -(1L << 40);
    for (int t = 0; t < SIZE; t++)
        keys[t] = t * 7 % SIZE - bias;
    pass(kernel, 0, keys, sizeof keys);
    OK(clSetKernelArg(kernel, 1, sizeof bias, &bias));
    OK(clSetKernelArg(kernel, 2, sizeof(int), &(int){1}));
    run(kernel, 1, SIZES(SIZE), SIZES(SIZE));
    for (int t = 0; t < SIZE; t++)
        assert_int_equal(keys[t], 3 * (t * 7 % SIZE));
}

static _Atomic long allocations;

#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
void __sanitizer_malloc_hook(const volatile void *memory, size_t bytes)
{
    allocations += memory && bytes;
}
#else
void *__libc_malloc(size_t bytes);

/* This takes the C library's place in the driver too. */
__attribute__((visibility("default"))) void *malloc(size_t size)
{
    allocations++;
    return __libc_malloc(size);
}
#endif

TEST(a_warm_launch_allocates_nothing)
{
    enum { WARMING_UP = 200 };
    int word;
    cl_kernel kernel =
        build("kernel void run(global int *out) { if (get_global_id(0) == 0) *out = 1; }", NULL);
    pass(kernel, 0, &word, sizeof word);
    for (int round = 0; round < WARMING_UP; round++)
        run(kernel, 1, SIZES(1), NULL);
    assert_true(atomic_exchange(&allocations, 0) > 0);
    run(kernel, 1, SIZES(1), NULL);
    assert_int_equal(allocations, 0);
}

TEST(ids_have_64_bits)
{
    const size_t offset = 0xffffffe0;
    cl_kernel kernel = build("kernel void run(global ulong *out) { out[get_global_id(0) - "
                             "get_global_offset(0)] = get_global_id(0); }",
                             NULL);
    cl_ulong out[64];
    cl_mem results = pass(kernel, 0, out, sizeof out);
    OK(try_run(kernel, 1, &offset, SIZES(COUNT(out)), NULL));
    fetch(results);
    for (size_t i = 0; i < COUNT(out); i++)
        assert_int_equal(out[i], offset + i);
}

TEST(the_hosts_memory_need_not_be_aligned_for_wide_vectors)
{
    _Alignas(64) float memory[4 + 32] = {[4 + 31] = 1};
    cl_kernel kernel = build("kernel void run(global float16 *data) { data[0] = data[1] + 2; }", NULL);
    pass(kernel, 0, memory + 4, sizeof(float[32]));
    run(kernel, 1, SIZES(1), NULL);
    assert_true(memory[4] == 2 && memory[4 + 15] == 3);
}

TEST(neighbours_update_components_of_one_vector)
{
    cl_kernel kernel = build(SOURCE(kernel void run(global float4 * vectors, global int *first) {
                                 int id = get_global_id(0);
                                 global float4 *common = vectors + *first + id / 2;
                                 float step = id;
                                 if (id % 2)
                                     common->x += step;
                                 else
                                     common->y += sin(step) + 2;
                             }),
                             NULL);
    float vectors[32][4] = {0};
    int first = 0;
    pass(kernel, 0, vectors, sizeof vectors);
    pass(kernel, 1, &first, sizeof first);
    run(kernel, 1, SIZES(64), NULL);
    for (int i = 0; i < 32; i++)
        assert_true(vectors[i][0] == (float)(2 * i + 1) && vectors[i][1] >= 1);
}

TEST(a_kernel_may_have_a_name_of_the_c_library)
{
    cl_program program = program_of(SOURCE(
        typedef struct { int items[1000]; } row;
        kernel void memcpy(global row * rows) { rows[0] = rows[1]; }));
    OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "memcpy", NULL);
    static int rows[2][1000] = {[1][999] = 7};
    pass(kernel, 0, rows, sizeof rows);
    run(kernel, 1, SIZES(1), NULL);
    assert_int_equal(rows[0][999], 7);
}

TEST(a_kernel_may_have_a_name_of_the_linker)
{
    cl_program program = program_of("kernel void _init(global int *count) { ++*count; }");
    OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "_init", NULL);
    int count = 0;
    pass(kernel, 0, &count, sizeof count);
    run(kernel, 1, SIZES(1), NULL);
    assert_int_equal(count, 1);
}

TEST(a_kernel_that_fails_gives_an_error_and_a_message)
{
    cl_kernel kernel = build("\nkernel void run(void) { __builtin_trap(); }", NULL);
    int word;
    cl_mem buffer = wrap(&word, sizeof word);
    cl_event launch;
    begin_capture(STDERR_FILENO);
    clEnqueueTask(queue, kernel, 0, NULL, &launch);
    cl_int finished = clFinish(queue);
    clEnqueueTask(queue, kernel, NO_EVENTS);
    cl_int read = clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof word, &(int){0}, NO_EVENTS);
    assert_contains(end_capture(), "heddle: kernel at program.cl:2 (run) failed");
    assert_int_equal(finished, CL_OUT_OF_RESOURCES);
    assert_int_equal(read, CL_OUT_OF_RESOURCES);
    assert_int_equal(ASK(cl_int, clGetEventInfo, launch, CL_EVENT_COMMAND_EXECUTION_STATUS),
                     CL_OUT_OF_RESOURCES);
    OK(clFinish(queue));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kernel_describes_itself),
        cmocka_unit_test(bad_arguments_and_ranges_are_refused),
        cmocka_unit_test(a_launch_keeps_the_arguments_that_it_had),
        cmocka_unit_test(local_arguments_and_variables_lie_apart),
        cmocka_unit_test(the_driver_groups_any_range),
        cmocka_unit_test(a_local_variable_keeps_the_groups_as_they_were_named),
        cmocka_unit_test(a_local_id_that_is_read_through_a_pointer_keeps_the_groups),
        cmocka_unit_test(a_local_id_that_a_function_uses_keeps_the_groups),
        cmocka_unit_test(the_terms_of_a_local_index_may_be_huge),
        cmocka_unit_test(a_warm_launch_allocates_nothing),
        cmocka_unit_test(ids_have_64_bits),
        cmocka_unit_test(the_hosts_memory_need_not_be_aligned_for_wide_vectors),
        cmocka_unit_test(neighbours_update_components_of_one_vector),
        cmocka_unit_test(a_kernel_may_have_a_name_of_the_c_library),
        cmocka_unit_test(a_kernel_may_have_a_name_of_the_linker),
        cmocka_unit_test(a_kernel_that_fails_gives_an_error_and_a_message),
    };
    return RUN_TESTS(tests);
}
