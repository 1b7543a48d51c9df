/* runtime.h from outside. The stand-in compiler takes a cut for bitcode. */
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "abi/cut.h"
#include "runtime/runtime.h"
#include "sample_module.h"
#include "support.h"

#ifdef __aarch64__
#define OLDEST_ISA "neon"
#else
#define OLDEST_ISA "sse4.2"
#endif

#define WORKING_COMPILER \
    "if [ $1 = cut ]; then cp \"$input\" \"$output\"; else cp '" KERNEL_OBJECT "' \"$output\"; fi"

static struct heddle_error error;
static struct heddle_device *device;
static struct heddle_module *module;
static struct heddle_kernel *kernel;
static struct sample_globals *globals;
static const uint64_t no_failure = 0;

static struct {
    struct heddle_cut_header header;
    struct sample_manifest manifest;
    struct sample_slice {
        struct heddle_slice_head head;
        char name[8], bitcode[8];
    } slices[COUNT(sample_manifest.kernels)];
} sample_cut;

static int start_runtime(void **state)
{
    (void)state;
    sample_cut.header = (struct heddle_cut_header){sizeof sample_manifest, 0, COUNT(sample_cut.slices)};
    sample_cut.manifest = sample_manifest;
    for (size_t i = 0; i < COUNT(sample_cut.slices); i++)
        sample_cut.slices[i] =
            (struct sample_slice){{{i}, .name_bytes = 8, .bitcode_bytes = 8}, "count", "bitcode"};
    setenv("HEDDLE_CACHE_DIR", scratch("cache"), 1);
    setenv("HEDDLE_ENGINE", "simd", 1);
    setenv("HEDDLE_ISA", OLDEST_ISA, 1);
    setenv("HEDDLE_BACKEND", "pool", 1);
    setenv("HEDDLE_THREADS", "3", 1);
    assert_true(heddle_runtime_start(&error));
    device = heddle_device_at(0);
    return 0;
}

static int load_module(void **state)
{
    (void)state;
    install_compiler(WORKING_COMPILER);
    module = heddle_module_load(device, &sample_cut, sizeof sample_cut, &error);
    assert_non_null(module);
    size_t bytes;
    globals = heddle_module_variable(module, "globals", &bytes);
    assert_int_equal(bytes, sizeof *globals);
    kernel = heddle_module_kernel(module, "count");
    install_compiler(WORKING_COMPILER "\n# A new compiler, whose runs count from here.");
    return 0;
}

static int unload_module(void **state)
{
    (void)state;
    install_compiler(WORKING_COMPILER);
    return heddle_module_unload(module, &error) ? 0 : -1;
}

static bool launch_blocks_of(uint32_t threads, struct heddle_error *failure)
{
    return heddle_kernel_launch(
        kernel, &(struct heddle_launch){{5, 1, 1}, {threads, 1, 1}, 0, .arguments = &no_failure}, failure);
}

TEST(the_device_follows_the_settings)
{
    assert_int_equal(heddle_device_count(), 1);
    assert_null(heddle_device_at(1));
    assert_null(heddle_device_at(-1));
    const struct heddle_device_info *info = heddle_device_describe(device);
    assert_string_equal(info->engine, "simd");
    assert_string_equal(info->isa, OLDEST_ISA);
    assert_string_equal(info->cache_directory, scratch("cache"));
    assert_int_equal(info->workers, 3);
}

TEST(memory_holds_data_and_explains_refusals)
{
    char *memory = heddle_memory_allocate(device, 5, &error), text[5];
    assert_true(heddle_memory_write(device, memory, "warp", 5, &error));
    assert_true(heddle_memory_read(device, text, memory, 5, &error));
    assert_string_equal(text, "warp");
    assert_false(heddle_memory_read(device, NULL, memory, 5, &error));
    assert_contains(error.message, "5 bytes cannot be copied to a null pointer");
    heddle_memory_release(device, memory);
    assert_null(heddle_memory_allocate(device, (size_t)1 << 50, &error));
    assert_contains(error.message, "device 0 cannot allocate 1125899906842624 bytes");
}

TEST(variables_start_aligned_relocated_and_constructed)
{
    assert_int_equal((uintptr_t)globals % SAMPLE_ALIGNMENT, 0);
    assert_string_equal(globals->greeting, "hello");
    assert_ptr_equal(globals->third_letter, globals->greeting + 2);
    assert_null(globals->tally);
    assert_int_equal(globals->blocks_run, 1);
}

TEST(names_lead_to_what_the_manifest_lists)
{
    const struct heddle_kernel_info *info = heddle_kernel_describe(kernel);
    assert_string_equal(info->location, "jacobi.c:41");
    assert_int_equal(info->mode, HEDDLE_KERNEL_SPMD);
    assert_int_equal(info->max_threads, 128);
    assert_int_equal(info->max_teams, 7);
    size_t bytes;
    assert_null(heddle_module_variable(module, "count", &bytes));
    assert_null(heddle_module_kernel(module, "globals"));
}

TEST(a_second_load_has_its_own_variables_and_destructors)
{
    struct heddle_module *twin = heddle_module_load(device, &sample_cut, sizeof sample_cut, &error);
    size_t bytes;
    struct sample_globals *twin_globals = heddle_module_variable(twin, "globals", &bytes);
    atomic_int tally = 0;
    twin_globals->tally = &tally;
    assert_true(launch_blocks_of(1, &error));
    assert_int_equal(tally, 0);
    assert_true(heddle_module_unload(twin, &error));
    assert_int_equal(tally, 1);
}

TEST(eight_shapes_get_code_of_their_own_and_the_rest_share)
{
    for (int round = 0; round < 2; round++)
        for (uint32_t threads = 101; threads <= 120; threads++)
            assert_true(launch_blocks_of(threads, &error));
    assert_int_equal(globals->blocks_run, 1 + 2 * 20 * 5);
    assert_int_equal(compiler_run_count(), 9);
    assert_contains(compiler_runs(),
                    "kernel --name count --engine simd --isa " OLDEST_ISA " --block 108,1,1 /");
    assert_contains(compiler_runs(), "kernel --name count --engine simd --isa " OLDEST_ISA " /");
}

static void launch_one_of_two_shapes(int number)
{
    struct heddle_error own_error;
    for (int i = 0; i < 50; i++)
        launch_blocks_of(200 + number % 2, &own_error);
}

TEST(first_launches_from_many_threads_compile_once)
{
    on_threads(8, launch_one_of_two_shapes);
    assert_int_equal(globals->blocks_run, 1 + 8 * 50 * 5);
    assert_int_equal(compiler_run_count(), 2);
}

TEST(a_launch_past_a_limit_is_refused)
{
    enum { SHARED = 227 * 1024 };
    static const struct {
        struct heddle_launch launch;
        const char *message;
    } cases[] = {
        {{.grid = {1, 1, 1}, .block = {32, 32, 2}},
         "kernel at jacobi.c:41 asks for 2048 threads per block; the limit is 1024. Lower thread_limit."},
        {{.grid = {1, 1, 1}, .block = {1, 1, 65}}, "65 threads per block in z; the limit is 64."},
        {{.grid = {1, 1, 1}, .block = {1U << 31, 1U << 31, 4}}, "in x; the limit is 1024."},
        {{.grid = {1, 1, 1}, .block = {1, 0, 1}}, "0 threads per block in y"},
        {{.grid = {1U << 31, 1, 1}, .block = {1, 1, 1}}, "blocks in x; the limit is 2147483647."},
        {{.grid = {1, 65536, 1}, .block = {1, 1, 1}}, "65536 blocks in y; the limit is 65535."},
        {{.grid = {1, 1, 65536}, .block = {1, 1, 1}}, "65536 blocks in z; the limit is 65535."},
        {{{1, 1, 1}, {1, 1, 1}, UINT64_MAX, .arguments = NULL}, "Lower ompx_dyn_cgroup_mem."},
        {{{1, 1, 1}, {1, 1, 1}, SHARED - SAMPLE_SHARED_BYTES + 1, .arguments = NULL},
         "232449 bytes of shared memory per block; the limit is 232448."},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_false(heddle_kernel_launch(kernel, &cases[i].launch, &error));
        assert_contains(error.message, cases[i].message);
    }
    struct heddle_launch largest = {
        {1, 65535, 1}, {4, 4, 64}, SHARED - SAMPLE_SHARED_BYTES, .arguments = &no_failure};
    assert_true(heddle_kernel_launch(kernel, &largest, &error));
    assert_int_equal(globals->blocks_run, 1 + 65535);
}

TEST(a_failure_names_the_kernel_and_the_line)
{
    const uint64_t failure = (uintptr_t)"assertion `n > 0' failed";
    struct heddle_launch launch = {{1, 1, 1}, {1, 1, 1}, 0, .arguments = &failure};
    assert_false(heddle_kernel_launch(kernel, &launch, &error));
    assert_string_equal(error.message, "kernel at jacobi.c:41 failed at jacobi.c:44 in block (0, 0, 0): "
                                       "assertion `n > 0' failed.");
}

TEST(bad_results_of_the_compiler_are_errors)
{
    install_compiler("echo 'it calls fopen, which the device lacks' >&2; exit 1");
    assert_false(launch_blocks_of(300, &error));
    assert_string_equal(error.message,
                        "kernel at jacobi.c:41 cannot be compiled: it calls fopen, which the device lacks.");
    install_compiler("echo nonsense > \"$output\"");
    assert_false(launch_blocks_of(300, &error));
    assert_contains(error.message, "its code does not load");
    assert_null(heddle_module_load(device, "other", 5, &error));
    assert_contains(error.message, "makes no sense");
    install_compiler(WORKING_COMPILER);
    assert_true(launch_blocks_of(300, &error));
}

#define MODULE_TEST(name) cmocka_unit_test_setup_teardown(name, load_module, unload_module)

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_device_follows_the_settings),
        cmocka_unit_test(memory_holds_data_and_explains_refusals),
        MODULE_TEST(variables_start_aligned_relocated_and_constructed),
        MODULE_TEST(names_lead_to_what_the_manifest_lists),
        MODULE_TEST(a_second_load_has_its_own_variables_and_destructors),
        MODULE_TEST(eight_shapes_get_code_of_their_own_and_the_rest_share),
        MODULE_TEST(first_launches_from_many_threads_compile_once),
        MODULE_TEST(a_launch_past_a_limit_is_refused),
        MODULE_TEST(a_failure_names_the_kernel_and_the_line),
        MODULE_TEST(bad_results_of_the_compiler_are_errors),
    };
    return cmocka_run_group_tests(tests, start_runtime, NULL);
}
