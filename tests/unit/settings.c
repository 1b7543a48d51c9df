/* The environment variables, the log and fatal errors. */
#include "base/settings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "support.h"

static struct heddle_settings settings;
static struct heddle_error error;

static void read_with(const char *variable, const char *value)
{
    setenv(variable, value, 1);
    assert_true(heddle_settings_read(&settings, &error));
}

TEST(unset_and_empty_variables_give_the_defaults)
{
    clearenv();
    setenv("HEDDLE_THREADS", "", 1);
    read_with("HEDDLE_ENGINE", "");
    assert_int_equal(settings.engine, HEDDLE_CHOOSE_AUTO);
    assert_int_equal(settings.isa_cap, HEDDLE_ISA_WIDEST);
    assert_string_equal(settings.backend, "pool");
    assert_int_equal(settings.threads, 0);
    assert_false(settings.round_teams || settings.log);
    assert_true(settings.lanes == 0 && settings.measures_lanes);
    assert_string_equal(settings.cache_directory, "");
}

TEST(each_variable_is_read)
{
    clearenv();
    setenv("HEDDLE_ENGINE", "reference", 1);
    setenv("HEDDLE_ISA", heddle_isa_name(0), 1);
    setenv("HEDDLE_BACKEND", "seq", 1);
    setenv("HEDDLE_THREADS", "12", 1);
    setenv("HEDDLE_ROUND_TEAMS", "1", 1);
    setenv("HEDDLE_LANES", "16", 1);
    read_with("HEDDLE_LOG", "1");
    assert_int_equal(settings.engine, HEDDLE_CHOOSE_REFERENCE);
    assert_int_equal(settings.isa_cap, 0);
    assert_string_equal(settings.backend, "seq");
    assert_int_equal(settings.threads, 12);
    assert_true(settings.round_teams && settings.log);
    assert_true(settings.lanes == 16 && !settings.measures_lanes);
}

TEST(values_may_be_written_as_people_type_them)
{
    clearenv();
    setenv("HOME", "/home/user", 1);
    setenv("HEDDLE_ENGINE", " Reference\r\n", 1);
    setenv("HEDDLE_ISA", strcmp(HEDDLE_ARCH, "x86_64") == 0 ? "SSE4_2" : "Neon", 1);
    setenv("HEDDLE_OPENCL_TYPE", "\"GPU\"", 1);
    setenv("HEDDLE_BACKEND", "\tseq ", 1);
    setenv("HEDDLE_THREADS", " 12 ", 1);
    setenv("HEDDLE_DEVICES", "  ", 1);
    setenv("HEDDLE_DEVICE", "'device={kind(cpu)}'", 1);
    setenv("HEDDLE_CACHE_DIR", "~/my kernels ", 1);
    setenv("HEDDLE_BUNDLE", " ~backup", 1);
    setenv("HEDDLE_EXPLAIN", "Off", 1);
    read_with("HEDDLE_LOG", "TRUE");
    assert_int_equal(settings.engine, HEDDLE_CHOOSE_REFERENCE);
    assert_int_equal(settings.isa_cap, 0);
    assert_int_equal(settings.opencl_type, HEDDLE_OPENCL_GPU);
    assert_string_equal(settings.backend, "seq");
    assert_int_equal(settings.threads, 12);
    assert_int_equal(settings.cpu_devices, 1);
    assert_string_equal(settings.device, "device={kind(cpu)}");
    assert_string_equal(settings.cache_directory, "/home/user/my kernels");
    assert_string_equal(settings.bundle, "~backup");
    assert_true(settings.log && !settings.explain);
    read_with("HEDDLE_DEVICE", " GPU");
    assert_string_equal(settings.device, "device={kind(gpu)}");
}

TEST(a_size_may_have_a_fraction_and_a_unit)
{
    static const struct {
        const char *text;
        uint64_t bytes;
    } cases[] = {{"4096", 4096},        {"1e6 B", 1000000}, {"1.5G", 3 << 29},
                 {" 20 mb ", 20 << 20}, {"'.5KiB'", 512},   {"2T", UINT64_C(2) << 40}};
    clearenv();
    for (size_t i = 0; i < COUNT(cases); i++) {
        read_with("HEDDLE_CACHE_SIZE", cases[i].text);
        assert_int_equal(settings.cache_bytes, cases[i].bytes);
    }
}

TEST(a_bad_value_is_named_with_the_valid_ones)
{
    static const struct {
        const char *variable, *value, *advice;
    } cases[] = {
        {"HEDDLE_ENGINE", "fast", "auto, simd and reference."},
#ifdef __x86_64__
        {"HEDDLE_ISA", "avx", "sse4.2, avx2 and avx512."},
#endif
        {"HEDDLE_LOG", "-1", "0, 1, off, on"},
        {"HEDDLE_ROUND_TEAMS", "10", "0, 1, off, on"},
        {"HEDDLE_CACHE_SIZE", "1.5", "such as 500M"},
        {"HEDDLE_CACHE_SIZE", "1,5G", "such as 500M"},
        {"HEDDLE_CACHE_SIZE", "-1G", "such as 500M"},
        {"HEDDLE_CACHE_SIZE", "nan", "such as 500M"},
        {"HEDDLE_CACHE_SIZE", "G", "such as 500M"},
        {"HEDDLE_CACHE_SIZE", "99999999999T", "such as 500M"},
        {"HEDDLE_DEVICES", "33", "1 to 32."},
        {"HEDDLE_THREADS", "0", "1 to 4096."},
        {"HEDDLE_THREADS", "-2", "1 to 4096."},
        {"HEDDLE_THREADS", "4x", "1 to 4096."},
        {"HEDDLE_THREADS", "99999999999999999999", "1 to 4096."},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        clearenv();
        setenv(cases[i].variable, cases[i].value, 1);
        assert_false(heddle_settings_read(&settings, &error));
        assert_contains(error.message, cases[i].variable);
        assert_contains(error.message, cases[i].value);
        assert_contains(error.message, cases[i].advice);
    }
}

TEST(the_most_specific_cache_directory_wins)
{
    clearenv();
    read_with("HOME", "/home/user");
    assert_string_equal(settings.cache_directory, "/home/user/.cache/heddle");
    read_with("XDG_CACHE_HOME", "relative");
    assert_string_equal(settings.cache_directory, "/home/user/.cache/heddle");
    read_with("XDG_CACHE_HOME", "/caches");
    assert_string_equal(settings.cache_directory, "/caches/heddle");
    assert_false(settings.cache_directory_was_named);
    read_with("HEDDLE_CACHE_DIR", "kernels");
    assert_string_equal(settings.cache_directory, "kernels");
    assert_true(settings.cache_directory_was_named);
}

TEST(a_cache_directory_is_never_cut_short)
{
    char path[PATH_MAX] = "";
    memset(path, '/', sizeof path - 1);
    clearenv();
    setenv("HEDDLE_CACHE_DIR", path, 1);
    assert_false(heddle_settings_read(&settings, &error));
    assert_contains(error.message, "HEDDLE_CACHE_DIR is 4095 bytes long");
}

static int log_and_die(void)
{
    if (!freopen(scratch("stdout"), "w", stdout) || !freopen(scratch("stderr"), "w", stderr))
        return 2;
    printf("unflushed");
    heddle_log("step %d", 1);
    heddle_die("step %d failed.", 2);
}

TEST(dying_keeps_the_output_and_prints_one_line)
{
    const char *output = scratch("stdout"), *errors = scratch("stderr");
    clearenv();
    assert_int_equal(in_child(log_and_die), 1);
    assert_string_equal(read_file(output), "unflushed");
    assert_string_equal(read_file(errors), "heddle: step 2 failed.\n");
    setenv("HEDDLE_LOG", "1", 1);
    assert_int_equal(in_child(log_and_die), 1);
    assert_string_equal(read_file(errors), "heddle: step 1\nheddle: step 2 failed.\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unset_and_empty_variables_give_the_defaults),
        cmocka_unit_test(each_variable_is_read),
        cmocka_unit_test(values_may_be_written_as_people_type_them),
        cmocka_unit_test(a_size_may_have_a_fraction_and_a_unit),
        cmocka_unit_test(a_bad_value_is_named_with_the_valid_ones),
        cmocka_unit_test(the_most_specific_cache_directory_wins),
        cmocka_unit_test(a_cache_directory_is_never_cut_short),
        cmocka_unit_test(dying_keeps_the_output_and_prints_one_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
