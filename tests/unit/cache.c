/* The kernel cache, and the running of the compiler behind it. */
#include "runtime/cache.h"

#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support.h"

#define SHOUTING_COMPILER "tr a-z A-Z < \"$input\" > \"$output\""

static struct heddle_error error;
static struct bitcode bitcode;
static struct cache_request request;

static void set_bitcode(const char *text)
{
    bitcode = (struct bitcode){text, strlen(text), XXH3_128bits(text, strlen(text))};
}

static int start_empty(void **state)
{
    (void)state;
    static const char *const options[] = {"kernel", "a b;$(c)", NULL};
    static int caches;
    char name[32];
    snprintf(name, sizeof name, "a 'cache' %d", caches++);
    set_bitcode("warp");
    request = (struct cache_request){scratch(name), &bitcode, options, "this machine", .extension = "so"};
    install_compiler(SHOUTING_COMPILER);
    return 0;
}

static bool fetches(const char *content, struct heddle_error *failure)
{
    struct cache_entry entry;
    bool right = cache_fetch(&request, &entry, failure) && entry.bytes == strlen(content) &&
                 memcmp(entry.content, content, entry.bytes) == 0;
    cache_entry_free(&entry);
    return right;
}

static void assert_fetches(const char *content, int runs_so_far)
{
    assert_true(fetches(content, &error));
    assert_int_equal(compiler_run_count(), runs_so_far);
}

/* Returns how many files have a name like this, and the path of one. */
static size_t find_files(const char *pattern, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s/%s", request.directory, pattern);
    glob_t found;
    if (glob(path, 0, NULL, &found) != 0)
        return 0;
    size_t count = found.gl_pathc;
    snprintf(path, PATH_MAX, "%s", found.gl_pathv[0]);
    globfree(&found);
    return count;
}

TEST(the_second_fetch_runs_no_compiler)
{
    assert_fetches("WARP", 1);
    assert_fetches("WARP", 1);
    assert_contains(compiler_runs(), "kernel a b;$(c) /");
    char path[PATH_MAX];
    assert_int_equal(find_files("*", path), 2);
}

TEST(the_key_covers_all_that_goes_in)
{
    assert_fetches("WARP", 1);
    set_bitcode("weft");
    assert_fetches("WEFT", 2);
    request.options = (const char *const[]){"kernela", " b;$(c)", NULL};
    assert_fetches("WEFT", 3);
    request.machine = "another machine";
    assert_fetches("WEFT", 4);
    install_compiler("printf new > \"$output\"");
    assert_fetches("new", 1);
}

TEST(a_damaged_entry_is_compiled_again)
{
    char path[PATH_MAX];
    assert_fetches("WARP", 1);
    assert_int_equal(find_files("*.so", path), 1);
    assert_int_equal(truncate(path, 0), 0);
    assert_fetches("WARP", 2);
    assert_int_equal(truncate(path, 19), 0);
    assert_fetches("WARP", 3);
    int file = open(path, O_WRONLY);
    assert_int_equal(dprintf(file, "H"), 1);
    close(file);
    assert_fetches("WARP", 4);
    assert_fetches("WARP", 4);
}

TEST(entries_that_others_can_write_are_neither_made_nor_used)
{
    char path[PATH_MAX];
    mode_t usual = umask(0);
    assert_fetches("WARP", 1);
    umask(usual);
    assert_fetches("WARP", 1);
    find_files("*.so", path);
    assert_int_equal(chmod(path, 0666), 0);
    assert_fetches("WARP", 2);

    assert_int_equal(chmod(request.directory, 0777), 0);
    assert_false(fetches("WARP", &error));
    assert_contains(error.message, "other users can write to");
}

TEST(the_cache_may_be_removed_under_a_running_program)
{
    assert_fetches("WARP", 1);
    assert_int_equal(rename(request.directory, scratch("removed")), 0);
    assert_fetches("WARP", 2);
}

TEST(a_compiler_that_loses_its_files_is_run_again_but_not_for_ever)
{
    install_compiler(
        "[ -e \"${input%/*}.cleared\" ] || mv \"${input%/*}\" \"${input%/*}.cleared\"\n" SHOUTING_COMPILER);
    assert_fetches("WARP", 2);
    install_compiler("rm \"$input\"; echo 'no input'; exit 1");
    assert_false(fetches("WARP", &error));
    assert_string_equal(error.message, "no input.");
    assert_int_equal(compiler_run_count(), CACHE_TRIES);
}

static atomic_int right_fetches;

static void fetch_and_count(int number)
{
    (void)number;
    struct heddle_error own_error;
    right_fetches += fetches("WARP", &own_error);
}

TEST(many_who_want_one_entry_compile_it_once)
{
    on_threads(16, fetch_and_count);
    assert_int_equal(right_fetches, 16);
    assert_int_equal(compiler_run_count(), 1);
}

TEST(each_way_of_failing_has_its_message_and_leaves_no_entry)
{
    static const struct {
        const char *script, *message;
    } cases[] = {
        {"echo 'no such kernel' >&2; exit 1", "no such kernel."},
        {"echo half > \"$output\"; kill -SEGV $$",
         "the compiler crashed (Segmentation fault). This is a bug"},
        {"head -c 300000 /dev/zero | tr '\\0' x; kill -ABRT $$", "the compiler crashed (Aborted)"},
        {"kill -KILL $$", "the compiler was killed"},
        {"exit 1", "the compiler crashed (exit status 1)"},
        {"exit 0", "the compiler left nothing"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        install_compiler(cases[i].script);
        assert_false(fetches("WARP", &error));
        assert_contains(error.message, cases[i].message);
        char path[PATH_MAX];
        assert_int_equal(find_files("*", path), 1);
        assert_contains(path, ".bc");
    }
}

TEST(a_broken_installation_is_named)
{
    assert_int_equal(chmod(installed_compiler(), S_IRUSR | S_IWUSR), 0);
    assert_false(fetches("WARP", &error));
    assert_contains(error.message, "the compiler does not start");
    assert_int_equal(unlink(installed_compiler()), 0);
    assert_false(fetches("WARP", &error));
    assert_contains(error.message, "heddle/heddle-compile is missing");
}

static int fetch_while_ignoring_children(void)
{
    signal(SIGCHLD, SIG_IGN);
    if (!fetches("WARP", &error))
        return 1;
    install_compiler("kill -SEGV $$");
    return fetches("WARP", &error) || !strstr(error.message, "crashed (Segmentation fault)");
}

TEST(the_program_may_ignore_its_children)
{
    assert_int_equal(in_child(fetch_while_ignoring_children), 0);
}

static int fetch_as_a_daemon(void)
{
    for (int file = STDIN_FILENO; file < FD_SETSIZE; file++)
        close(file);
    return chdir("/") != 0 || !fetches("WARP", &error);
}

TEST(the_program_may_close_its_files_and_change_directory)
{
    assert_int_equal(in_child(fetch_as_a_daemon), 0);
}

static int fetch_with_belongings(void)
{
    setenv("LD_PRELOAD", "libm.so.6", 1);
    return dup2(STDERR_FILENO, 7) != 7 || !fetches("clean", &error);
}

TEST(the_compiler_inherits_no_files_or_preloads)
{
    install_compiler("[ -e /proc/self/fd/7 ] || printf \"clean$LD_PRELOAD\" > \"$output\"");
    assert_int_equal(in_child(fetch_with_belongings), 0);
}

#define CACHE_TEST(name) cmocka_unit_test_setup(name, start_empty)

int main(void)
{
    const struct CMUnitTest tests[] = {
        CACHE_TEST(the_second_fetch_runs_no_compiler),
        CACHE_TEST(the_key_covers_all_that_goes_in),
        CACHE_TEST(a_damaged_entry_is_compiled_again),
        CACHE_TEST(entries_that_others_can_write_are_neither_made_nor_used),
        CACHE_TEST(the_cache_may_be_removed_under_a_running_program),
        CACHE_TEST(a_compiler_that_loses_its_files_is_run_again_but_not_for_ever),
        CACHE_TEST(many_who_want_one_entry_compile_it_once),
        CACHE_TEST(each_way_of_failing_has_its_message_and_leaves_no_entry),
        CACHE_TEST(a_broken_installation_is_named),
        CACHE_TEST(the_program_may_ignore_its_children),
        CACHE_TEST(the_program_may_close_its_files_and_change_directory),
        CACHE_TEST(the_compiler_inherits_no_files_or_preloads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
