/* The device routines of omp.h. */
#include <stdint.h>

#include "cases.h"
#include "device_access.h"

enum { N = 12, DEVICE = 0 };

static int copy_in(int *device, const int *host, size_t count)
{
    return omp_target_memcpy(device, host, count * sizeof *host, 0, 0, DEVICE, omp_get_initial_device());
}

static int copy_out(int *host, const int *device, size_t count)
{
    return omp_target_memcpy(host, device, count * sizeof *host, 0, 0, omp_get_initial_device(), DEVICE);
}

static void the_host_comes_after_the_devices(void)
{
    expect_equal(omp_get_num_devices(), 1);
    expect_equal(omp_get_initial_device(), 1);
    expect_equal(omp_get_device_num(), 1);
    expect_equal(omp_get_default_device(), DEVICE);
}

static void memcpy_honours_offsets(void)
{
    int values[N];
    count_up(values, N, 0);
    int *first = omp_target_alloc(sizeof values, DEVICE);
    int *second = omp_target_alloc(sizeof values, DEVICE);
    expect_equal(copy_in(first, values, N), 0);
    expect_true(omp_target_memset(second, 0xff, sizeof values, DEVICE) == second);
    expect_equal(
        omp_target_memcpy(second, first, 2 * sizeof(int), sizeof(int), 5 * sizeof(int), DEVICE, DEVICE), 0);
    expect_equal(copy_out(values, second, N), 0);
    for (int i = 0; i < N; i++)
        expect("values", i, values[i], i == 1 || i == 2 ? i + 4 : -1);
    expect_true(copy_in(NULL, values, N) != 0);
    omp_target_free(first, DEVICE);
    omp_target_free(second, DEVICE);
}

static void impossible_allocations_give_null(void)
{
    expect_true(!omp_target_alloc(0, DEVICE));
    expect_true(!omp_target_alloc(SIZE_MAX, DEVICE));
    expect_true(!omp_target_alloc((size_t)1 << 60, DEVICE));
    omp_target_free(NULL, DEVICE);
}

static void rectangles_move_between_shapes(void)
{
    int source[3][4], result[4][3];
    for (int row = 0; row < 3; row++)
        count_up(source[row], 4, 10 * row);
    int *device = omp_target_memset(omp_target_alloc(sizeof result, DEVICE), 0, sizeof result, DEVICE);
    const size_t volume[] = {2, 2}, to[] = {2, 0}, from[] = {1, 2}, tall[] = {4, 3}, wide[] = {3, 4};
    int host = omp_get_initial_device();
    expect_equal(
        omp_target_memcpy_rect(device, source, sizeof(int), 2, volume, to, from, tall, wide, DEVICE, host),
        0);
    expect_true(omp_target_memcpy_rect(device, source, sizeof(int), 2, wide, to, from, tall, wide, DEVICE,
                                       host) != 0);
    copy_out((int *)result, device, N);
    for (int i = 0; i < N; i++) {
        int row = i / 3, column = i % 3;
        expect("result", i, result[row][column], row >= 2 && column < 2 ? source[row - 1][column + 2] : 0);
    }
    expect_true(omp_target_memcpy_rect(NULL, NULL, 0, 0, NULL, NULL, NULL, NULL, NULL, DEVICE, host) >= 3);
    omp_target_free(device, DEVICE);
}

static void asynchronous_copies_follow_their_dependences(void)
{
    int values[N] = {0}, result[N] = {0}, host = omp_get_initial_device();
    int *device = omp_target_alloc(sizeof values, DEVICE);
    omp_depend_t order;
#pragma omp depobj(order) depend(inout : values)
#pragma omp parallel num_threads(3)
#pragma omp single
    {
#pragma omp task depend(out : values)
        count_up(values, N, 1);
        omp_target_memcpy_async(device, values, sizeof values, 0, 0, DEVICE, host, 1, &order);
        omp_target_memset_async(device, 0, sizeof(int), DEVICE, 1, &order);
        omp_target_memcpy_async(result, device, sizeof values, 0, 0, host, DEVICE, 1, &order);
    }
#pragma omp depobj(order) destroy
    for (int i = 0; i < N; i++)
        expect("result", i, result[i], i == 0 ? 0 : i + 1);
    omp_target_free(device, DEVICE);
}

static void an_association_has_no_reference_count(void)
{
    int values[N] = {0}, contents[N + 1];
    count_up(contents, N + 1, 50);
    int *device = omp_target_alloc(sizeof contents, DEVICE);
    copy_in(device, contents, N + 1);
    expect_equal(omp_target_associate_ptr(values, device, sizeof values, sizeof(int), DEVICE), 0);
    expect_equal(omp_target_associate_ptr(values, device, sizeof values, sizeof(int), DEVICE), 0);
    expect_true(omp_target_associate_ptr(values, device, sizeof values, 0, DEVICE) != 0);
    expect_true(omp_get_mapped_ptr(&values[2], DEVICE) == device + 3);
#pragma omp target exit data map(delete : values)
#pragma omp target update from(values)
    expect_equal(values[0], 51);
    expect_equal(omp_target_disassociate_ptr(values, DEVICE), 0);
    expect_true(!is_present(values));
#pragma omp target data map(values)
    expect_true(omp_target_disassociate_ptr(values, DEVICE) != 0);
    omp_target_free(device, DEVICE);
}

static void host_storage_is_only_on_the_host(void)
{
    int x = 0, host = omp_get_initial_device();
    expect_true(!omp_get_mapped_ptr(&x, DEVICE));
    expect_true(!omp_target_is_accessible(&x, sizeof x, DEVICE));
    expect_true(omp_get_mapped_ptr(&x, host) == &x);
    expect_true(omp_target_is_present(&x, host) && omp_target_is_accessible(&x, sizeof x, host));
}

static void allocators_take_the_default_memory_space(void)
{
    omp_alloctrait_t traits[] = {{omp_atk_alignment, 512}};
    omp_allocator_handle_t allocator = omp_init_allocator(omp_default_mem_space, 1, traits);
    void *memory = omp_alloc(8, allocator);
    expect_true(memory && (uintptr_t)memory % 512 == 0);
    omp_free(memory, allocator);
    omp_destroy_allocator(allocator);
}

static void an_interop_object_names_its_device(void)
{
    omp_interop_t object = omp_interop_none;
    int status = 0;
#pragma omp interop init(targetsync : object) device(DEVICE)
    expect_equal(omp_get_interop_int(object, omp_ipr_device_num, &status), DEVICE);
    expect_equal(status, omp_irc_success);
    expect_true(!omp_get_interop_ptr(object, omp_ipr_device_num, &status));
    expect_equal(status, omp_irc_type_int);
#pragma omp interop destroy(object)
    expect_true(object == omp_interop_none);
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        CASE(the_host_comes_after_the_devices),
        CASE(memcpy_honours_offsets),
        CASE(impossible_allocations_give_null),
        CASE(rectangles_move_between_shapes),
        CASE(asynchronous_copies_follow_their_dependences),
        CASE(an_association_has_no_reference_count),
        CASE(host_storage_is_only_on_the_host),
        CASE(allocators_take_the_default_memory_space),
        CASE(an_interop_object_names_its_device),
    };
    return RUN_CASES(cases, argc, argv);
}
