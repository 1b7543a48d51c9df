/* What a launch gives its blocks, on both engines. Blocks have one thread, so one kernel serves for both. */
#include <fenv.h>
#include <float.h>
#include <string.h>
#include <sys/types.h>

#include "base/machine.h"
#include "grids.h"

enum { WORKERS = 4, MIB = 1 << 20 };

static enum heddle_engine engine;

static bool launch_row(int workers, struct heddle_kernel_descriptor kernel, uint32_t blocks)
{
    kernel.engine = engine;
    return launch_on(workers, &kernel, &(struct heddle_block){.size = {1, 1, 1}, .grid = {blocks, 1, 1}});
}

static bool launch(heddle_kernel_entry *run, uint32_t blocks)
{
    return launch_row(WORKERS, (struct heddle_kernel_descriptor){.run = run}, blocks);
}

enum { WIDTH = 37, HEIGHT = 29, DEPTH = 23 };
static atomic_int visits[DEPTH][HEIGHT][WIDTH];

KERNEL(visit)
{
    REQUIRE(block->id[0] < WIDTH && block->id[1] < HEIGHT && block->id[2] < DEPTH);
    visits[block->id[2]][block->id[1]][block->id[0]]++;
}

TEST(each_block_of_a_grid_runs_once)
{
    memset(visits, 0, sizeof visits);
    for (int workers = 1; workers <= WORKERS; workers++)
        assert_launched(launch_on(workers, &(struct heddle_kernel_descriptor){.run = visit, .engine = engine},
                                  &(struct heddle_block){.size = {1, 1, 1}, .grid = {WIDTH, HEIGHT, DEPTH}}));
    for (int i = 0; i < WIDTH * HEIGHT * DEPTH; i++)
        assert_int_equal(visits[i / (WIDTH * HEIGHT)][i / WIDTH % HEIGHT][i % WIDTH], WORKERS);
}

KERNEL(follow_the_block_before)
{
    atomic_uint *finished = block->launch_scratch;
    REQUIRE(*finished <= block->id[0]);
    while (*finished != block->id[0])
        CALL(yield);
    ++*finished;
}

TEST(a_block_may_wait_for_earlier_ones_in_fresh_scratch)
{
    assert_launched(launch(follow_the_block_before, 200));
    assert_launched(launch(follow_the_block_before, 200));
}

KERNEL(meet_all_blocks)
{
    atomic_uint *arrived = block->launch_scratch;
    *shared = (char)block->id[0];
    for (++*arrived; *arrived < block->grid[0];)
        CALL(yield);
    REQUIRE(*shared == (char)block->id[0]);
}

TEST(a_block_may_wait_for_later_ones)
{
    for (int workers = 1; workers <= WORKERS; workers++)
        assert_launched(launch_row(
            workers, (struct heddle_kernel_descriptor){.run = meet_all_blocks, .shared_bytes = 1}, 300));
}

TEST(a_cooperative_launch_has_more_blocks_resident_than_a_gpu)
{
    assert_launched(launch_on(
        2, &(struct heddle_kernel_descriptor){.run = meet_all_blocks, .engine = engine, .shared_bytes = 1},
        &(struct heddle_block){.size = {1, 1, 1}, .grid = {9000, 1, 1}, .flags = HEDDLE_LAUNCH_COOPERATIVE}));
}

enum { STATIC_BYTES = 1024, DYNAMIC_BYTES = 70001, FRAME_BYTES = 3000 };

KERNEL(fill_block_memory)
{
    REQUIRE(((uintptr_t)shared | (uintptr_t)frame) % HEDDLE_MEMORY_ALIGNMENT == 0);
    char own = (char)block->id[0];
    memset(shared, own, STATIC_BYTES + block->dynamic_shared_bytes);
    memset(frame, ~own, FRAME_BYTES);
    CALL(yield);
    REQUIRE(*shared == own && memcmp(shared, shared + 1, STATIC_BYTES + DYNAMIC_BYTES - 1) == 0);
    REQUIRE(*frame == ~own && memcmp(frame, frame + 1, FRAME_BYTES - 1) == 0);
}

TEST(a_running_block_has_its_memory_to_itself)
{
    struct heddle_kernel_descriptor kernel = {
        .run = fill_block_memory, .shared_bytes = STATIC_BYTES, .frame_bytes = FRAME_BYTES, .engine = engine};
    struct heddle_block model = {
        .size = {1, 1, 1}, .grid = {500, 1, 1}, .dynamic_shared_bytes = DYNAMIC_BYTES};
    assert_launched(launch_on(WORKERS, &kernel, &model));
}

enum { HUGE_LOCAL_BYTES = 48 * MIB };

static __attribute__((noinline)) int recurse(int depth)
{
    volatile char local[500];
    local[0] = 1;
    return depth ? recurse(depth - 1) + local[0] : 0;
}

KERNEL(use_much_stack)
{
    volatile char local[HUGE_LOCAL_BYTES];
    for (size_t i = 0; i < sizeof local; i += 32 << 10)
        local[i] = 1;
    REQUIRE(recurse(1000) + local[0] == 1001);
}

TEST(stacks_hold_large_locals_and_recursion)
{
    assert_launched(launch_row(
        2, (struct heddle_kernel_descriptor){.run = use_much_stack, .stack_bytes = HUGE_LOCAL_BYTES}, 2));
}

TEST(impossible_private_memory_is_an_error)
{
    const struct heddle_kernel_descriptor kernels[] = {{.run = visit, .stack_bytes = UINT64_C(1) << 60},
                                                       {.run = visit, .frame_bytes = UINT64_C(1) << 60}};
    for (size_t i = 0; i < COUNT(kernels); i++) {
        assert_false(launch_row(1, kernels[i], 1));
        assert_contains(error.message, "finds no memory for its threads");
        assert_contains(error.message, "ulimit -v");
        assert_launched(launch(visit, 1));
    }
}

KERNEL(compute_by_default_rules)
{
    REQUIRE(fegetexcept() == 0 && fegetround() == FE_TONEAREST);
    volatile float zero = 0, least = FLT_MIN, one = 1;
    REQUIRE(least / 2 > 0 && one + least == 1);
    REQUIRE(1 / zero > 0);
}

TEST(kernels_ignore_and_keep_the_programs_floating_point_modes)
{
    fenv_t usual;
    fegetenv(&usual);
    machine_enter_float_modes(true);
    feclearexcept(FE_ALL_EXCEPT);
    fesetround(FE_UPWARD);
    feenableexcept(FE_DIVBYZERO);
    int traps = fegetexcept();
    bool launched =
        launch_row(WORKERS + 1, (struct heddle_kernel_descriptor){.run = compute_by_default_rules}, 9999);
    int rounding = fegetround(), raised = fetestexcept(FE_ALL_EXCEPT), later_traps = fegetexcept();
    volatile float least = FLT_MIN, half = least / 2;
    fesetenv(&usual);
    assert_launched(launched);
    assert_int_equal(raised, 0);
    assert_int_equal(later_traps, traps);
    assert_true(half == 0);
    assert_int_equal(rounding, FE_UPWARD);
}

KERNEL(fail_while_others_wait)
{
    if (block->id[0] == 0 && block->id[1] == 0 && block->id[2] == 0)
        CALL(fail, "trap", NULL);
    for (;;)
        CALL(yield);
}

TEST(a_failure_ends_the_largest_grid_and_spares_the_next)
{
    assert_false(launch_on(
        WORKERS, &(struct heddle_kernel_descriptor){.run = fail_while_others_wait, .engine = engine},
        &(struct heddle_block){.size = {1, 1, 1}, .grid = {INT32_MAX, 65535, 65535}}));
    assert_string_equal(error.message, "failed in block (0, 0, 0): trap.");
    assert_launched(launch(visit, WIDTH));
}

static char *heap_memory;

KERNEL(take_from_heap)
{
    REQUIRE(!CALL(allocate, UINT64_MAX, 8) && !CALL(allocate, 8, 24));
    heap_memory = CALL(allocate, 100, 4096);
    REQUIRE(heap_memory && (uintptr_t)heap_memory % 4096 == 0);
    heap_memory[99] = 42;
}

KERNEL(return_to_heap)
{
    REQUIRE(heap_memory[99] == 42);
    CALL(release, heap_memory);
    CALL(release, NULL);
}

TEST(the_heap_outlives_a_launch)
{
    assert_launched(launch(take_from_heap, 1));
    assert_launched(launch(return_to_heap, 1));
}

KERNEL(watch_the_clock)
{
    uint64_t start = CALL(nanoseconds), now = start;
    while (now == start)
        now = CALL(nanoseconds);
    REQUIRE(now > start);
}

TEST(the_clock_goes_forward)
{
    assert_launched(launch(watch_the_clock, 3));
}

/* The linker sends the runtime's calls here. */
static atomic_int allocations;

#define COUNT_CALLS(name, arguments, ...) \
    void *__real_##name(__VA_ARGS__);     \
    void *__wrap_##name(__VA_ARGS__)      \
    {                                     \
        allocations++;                    \
        return __real_##name arguments;   \
    }

COUNT_CALLS(malloc, (bytes), size_t bytes)
COUNT_CALLS(calloc, (count, bytes), size_t count, size_t bytes)
COUNT_CALLS(aligned_alloc, (alignment, bytes), size_t alignment, size_t bytes)
COUNT_CALLS(mmap, (at, bytes, access, flags, file, offset), void *at, size_t bytes, int access, int flags,
            int file, off_t offset)

TEST(a_warm_launch_allocates_nothing)
{
    struct heddle_kernel_descriptor kernel = {.run = visit, .shared_bytes = MIB * (1 + engine)};
    allocations = 0;
    assert_launched(launch_row(1, kernel, WIDTH));
    assert_int_not_equal(allocations, 0);
    allocations = 0;
    assert_launched(launch_row(1, kernel, WIDTH));
    assert_int_equal(allocations, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_block_of_a_grid_runs_once),
        cmocka_unit_test(a_block_may_wait_for_earlier_ones_in_fresh_scratch),
        cmocka_unit_test(a_block_may_wait_for_later_ones),
        cmocka_unit_test(a_cooperative_launch_has_more_blocks_resident_than_a_gpu),
        cmocka_unit_test(a_running_block_has_its_memory_to_itself),
        cmocka_unit_test(stacks_hold_large_locals_and_recursion),
        cmocka_unit_test(impossible_private_memory_is_an_error),
        cmocka_unit_test(kernels_ignore_and_keep_the_programs_floating_point_modes),
        cmocka_unit_test(a_failure_ends_the_largest_grid_and_spares_the_next),
        cmocka_unit_test(the_heap_outlives_a_launch),
        cmocka_unit_test(the_clock_goes_forward),
        cmocka_unit_test(a_warm_launch_allocates_nothing),
    };
    engine = HEDDLE_ENGINE_SIMD;
    int failures = cmocka_run_group_tests_name("SIMD engine", tests, NULL, NULL);
    engine = HEDDLE_ENGINE_REFERENCE;
    return failures + cmocka_run_group_tests_name("reference engine", tests, NULL, NULL);
}
