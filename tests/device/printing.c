// printf and its relatives. The output has to equal printing.txt.
#include <limits.h>
#include <math.h>
#include <omp.h>
#include <stdint.h>
#include <stdio.h>

#include "cases.h"

static void formats(void)
{
    char word[] = "mapped";
    int width = 6;
#pragma omp target map(to : word)
    {
        char local[] = {'o', 'w', 'n', (char)('0' + width), 0};
        printf("no arguments, 100%%\n");
        printf("%d %i %u %x %#X %o %c\n", INT_MIN, -1, UINT_MAX, 0xbeefu, 0xcafeu, 8u, 'q');
        printf("%hhd %hd %ld %lld %llu %zu %td %jd\n", (signed char)-3, (short)-300, LONG_MIN, LLONG_MAX,
               ULLONG_MAX, sizeof local, local + 2 - local, (intmax_t)-9);
        printf("%d %f %d %e %c %g %lf %a\n", 1, 0.5f, 2, 12345.678, 'x', 1e-5, -2.25, 1.0);
        printf("[%5d] [%-5d] [%05d] [%+d] [% d] [%8.3f] [%.0f]\n", 42, 42, 42, 42, 42, 3.14159, 2.5);
        printf("[%*d] [%-*.*f] [%.*s]\n", width, 7, width + 2, 2, 1.0 / 3, 3, "abcdef");
        printf("%s %s %s [%8s] [%-8s]\n", "literal", word, local, local, word);
        printf("%f %f\n", INFINITY, -INFINITY);
        printf(width > 5 ? "chosen %d\n" : "other %d\n", width);
        puts(word);
        putchar('!');
        putchar('\n');
    }
}

// Output of the host and of kernels comes in program order, even into a pipe.
static void threads_and_host(void)
{
    printf("before\n");
#pragma omp target teams num_teams(1) thread_limit(70)
    {
        printf("serial\n");
#pragma omp parallel
        {
            int thread = omp_get_thread_num();
            for (int turn = 0; turn < 70; turn += 23) {
                if (thread == turn)
                    printf("thread %d has %.1f and %s\n", thread, thread / 2.0, thread % 2 ? "odd" : "even");
#pragma omp barrier
            }
        }
    }
    printf("between\n");
#pragma omp target teams distribute parallel for num_teams(4) thread_limit(64)
    for (int i = 0; i < 256; i++)
        if (i % 64 == 3 || i % 64 == 5)
            printf("%s %d %s\n", "lines", 2, "stay whole");
    printf("after\n");
}

int main(int argc, char **argv)
{
    const struct test_case cases[] = {CASE(formats), CASE(threads_and_host)};
    return RUN_CASES(cases, argc, argv);
}
