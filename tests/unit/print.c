/* printf with packed arguments. A struct lays its members out as a kernel does. */
#include "runtime/cpu/print.h"

#include <stdlib.h>
#include <string.h>

#include "support.h"

static void assert_prints(const char *expected, const char *format, const void *arguments)
{
    char *text;
    size_t bytes;
    FILE *stream = open_memstream(&text, &bytes);
    assert_int_equal(print_packed(stream, format, arguments), strlen(expected));
    fclose(stream);
    assert_string_equal(text, expected);
    free(text);
}

TEST(arguments_lie_at_their_natural_alignment)
{
    const struct {
        int small;
        double real;
        int letter;
        const char *text;
        int first, second;
        long large;
    } arguments = {-7, 2.5, 'x', "warp", 1, 2, -5000000000};
    assert_prints("-7 2.50 x warp 1 2 -5000000000", "%d %.2f %c %s %u %i %lld", &arguments);
}

TEST(lengths_narrow_and_widen)
{
    assert_prints("1 -1 ffffffff", "%hhd %hd %x", (const int[]){257, 65535, -1});
    assert_prints("100000000 4294967296 -1", "%lx %zu %td", (const long[]){1L << 32, 1L << 32, -1});
    assert_prints("1.5e+00 0.25", "%.1Le %lg", (const double[]){1.5, 0.25});
}

TEST(flags_widths_and_precisions_apply)
{
    assert_prints("+0042|42   |0x2a|  042", "%+05d|%-5d|%#x|%5.3d", (const int[]){42, 42, 42, 42});
    assert_prints("  007|7  |7", "%*.*d|%*d|%.*d", (const int[]){5, 3, 7, -3, 7, -1, 7});
    assert_prints("7  |", "%--------------------3d|", (const int[]){7});
    assert_prints("he|", "%.2s|%.s", (const char *const[]){"heddle", "gone"});
}

TEST(the_count_so_far_is_stored_at_its_own_width)
{
    short counts[2] = {-1, -1};
    assert_prints("four!", "four%hn!", (short *const[]){counts});
    assert_int_equal(counts[0], 4);
    assert_int_equal(counts[1], -1);
}

TEST(mistaken_formats_do_no_harm)
{
    assert_prints("", "", NULL);
    assert_prints("100% %y %5", "100%% %y %5", NULL);
    assert_prints("0 (null)", "%d %s", NULL);
    assert_int_equal(print_packed(stdout, NULL, NULL), -1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arguments_lie_at_their_natural_alignment),
        cmocka_unit_test(lengths_narrow_and_widen),
        cmocka_unit_test(flags_widths_and_precisions_apply),
        cmocka_unit_test(the_count_so_far_is_stored_at_its_own_width),
        cmocka_unit_test(mistaken_formats_do_no_harm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
