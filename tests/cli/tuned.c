// Launches two loops until a file matches the pattern that it is given, and checks every result.
#include <glob.h>
#include <stdbool.h>
#include <stdlib.h>

enum { COUNT = 1 << 18 };

static bool exists(const char *pattern)
{
    glob_t found;
    bool matches = glob(pattern, 0, NULL, &found) == 0;
    globfree(&found);
    return matches;
}

static unsigned stirred(unsigned value)
{
    for (int turn = 0; turn < 300; turn++)
        value = value * value + turn + (value >> 7);
    return value;
}

int main(int argc, char **argv)
{
    static unsigned counts[COUNT];
    static float sums[16];
    int launches = 0;
#pragma omp target data map(counts, sums)
    do {
        /* Its rounding shows the order of the threads. */
#pragma omp target teams distribute parallel for
        for (int i = 0; i < COUNT; i++)
#pragma omp atomic
            sums[i % 16] += 0.1F;
#pragma omp target teams distribute parallel for
        for (int i = 0; i < COUNT; i++)
            counts[i] = stirred(counts[i]);
        launches++;
    } while (argc > 1 && !exists(argv[1]));
    unsigned wanted = 0;
    for (; launches > 0; launches--)
        wanted = stirred(wanted);
    for (int i = 0; i < COUNT; i++)
        if (counts[i] != wanted)
            return EXIT_FAILURE;
    return EXIT_SUCCESS;
}
