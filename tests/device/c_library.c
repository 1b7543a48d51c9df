// The device's heap, OpenMP's allocators, and the string and character functions.
#include <assert.h>
#include <ctype.h>
#include <omp.h>
#include <stdint.h>
#include <stdlib.h>
#include <strings.h>

#include "cases.h"

enum { N = 300 };

struct node {
    struct node *next;
    int value;
};

static void heap_outlives_the_launch(void)
{
    struct node *lists[N];
    int sums[N];
#pragma omp target data map(alloc : lists)
    {
#pragma omp target teams distribute parallel for
        for (int i = 0; i < N; i++) {
            lists[i] = NULL;
            for (int k = 0; k < i % 9; k++) {
                struct node *node = malloc(sizeof *node);
                assert(node && (uintptr_t)node % 16 == 0);
                *node = (struct node){lists[i], i + k};
                lists[i] = node;
            }
        }
#pragma omp target teams distribute parallel for map(from : sums)
        for (int i = 0; i < N; i++) {
            sums[i] = 0;
            for (struct node *node = lists[N - 1 - i], *next; node; node = next) {
                sums[i] += node->value;
                next = node->next;
                free(node);
            }
        }
    }
    for (int i = 0; i < N; i++)
        expect("sums", i, sums[N - 1 - i], i % 9 * (i + (i % 9 - 1) / 2.0));
}

// Every lane gets memory of its own, even when all ask for the same size.
static void allocators(void)
{
    int got[N];
    size_t too_much = SIZE_MAX / 4;
    void *refused = got;
#pragma omp target parallel num_threads(N) map(from : got, refused)
    {
        int thread = omp_get_thread_num(), variable[4];
#pragma omp allocate(variable) allocator(omp_thread_mem_alloc)
        int *zeros = calloc(8, sizeof *zeros), *aligned = aligned_alloc(512, 512);
        int *managed = omp_alloc(sizeof *managed, omp_default_mem_alloc);
        assert(zeros && aligned && managed && (uintptr_t)aligned % 512 == 0);
        zeros[thread % 8] += thread;
        *aligned = *managed = variable[thread % 4] = thread;
#pragma omp barrier
        got[thread] =
            zeros[thread % 8] + zeros[(thread + 1) % 8] + *aligned + *managed + variable[thread % 4];
        free(zeros);
        free(aligned);
        omp_free(managed, omp_default_mem_alloc);
        free(NULL);
#pragma omp single
        refused = malloc(too_much);
    }
    for (int t = 0; t < N; t++)
        expect("got", t, got[t], 4 * t);
    expect_true(refused == NULL);
}

static const char *const words[] = {"", "a", "Warp", "warp", "warp and weft", "weft\t42", "\xe9t\xe9"};
#pragma omp declare target(words)
enum { WORDS = sizeof words / sizeof *words, ANSWERS = 20 };

static long offset_in(const char *text, const char *found)
{
    return found ? found - text : -1;
}

static int sign(int value)
{
    return (value > 0) - (value < 0);
}

static long checksum(const char *bytes, size_t count)
{
    long sum = 0;
    for (size_t i = 0; i < count; i++)
        sum = (sum * 31 + bytes[i]) % 1000003;
    return sum;
}

static void ask_about_strings(int pair, long *answers)
{
    const char *a = words[pair / WORDS], *b = words[pair % WORDS];
    size_t length = strlen(a), shorter = strnlen(b, length);
    char buffer[48];
    memset(buffer, pair, sizeof buffer);
    strncpy(buffer, a, 20);
    strncat(buffer, b, 5);
    memmove(buffer + 1, buffer, length);
    memcpy(buffer + 30, b, shorter);
    char *copy = strdup(a), *start = strndup(b, 3), joined[32];
    assert(copy && start);
    char *end = stpcpy(joined, copy);
    strcat(strcpy(end, start), b); // NOLINT(clang-analyzer-security.insecureAPI.strcpy): they are under test
    free(copy);
    free(start);
    const long all[ANSWERS] = {
        (long)length,
        (long)shorter,
        sign(strcmp(a, b)),
        sign(strncmp(a, b, 4)),
        sign(strcasecmp(a, b)),
        sign(memcmp(a, b, shorter)),
        memcmp(a, b, shorter) == 0,
        offset_in(a, strchr(a, *b)),
        offset_in(a, strrchr(a, *b)),
        offset_in(a, memchr(a, *b, length + 1)),
        offset_in(a, strstr(a, b)),
        offset_in(a, strpbrk(a, b)),
        (long)strspn(a, b),
        (long)strcspn(a, b),
        checksum(buffer, sizeof buffer),
        abs(pair - 20) + labs(-pair),
        div(pair - 20, 7).rem,
        sign(strncasecmp(a, b, 3)),
        end - joined,
        checksum(joined, strlen(joined)),
    };
    memcpy(answers, all, sizeof all);
}

static void strings(void)
{
    long got[WORDS * WORDS][ANSWERS], want[ANSWERS];
#pragma omp target teams distribute parallel for map(from : got)
    for (int pair = 0; pair < WORDS * WORDS; pair++)
        ask_about_strings(pair, got[pair]);
    for (int pair = 0; pair < WORDS * WORDS; pair++) {
        ask_about_strings(pair, want);
        for (int i = 0; i < ANSWERS; i++)
            expect("answer", 100 * pair + i, got[pair][i], want[i]);
    }
}

static long classify(int c)
{
    const int classes[] = {isalnum(c), isalpha(c), isblank(c), iscntrl(c), isdigit(c), isgraph(c),
                           islower(c), isprint(c), ispunct(c), isspace(c), isupper(c), isxdigit(c)};
    long answer = toupper(c) * 1000 + tolower(c);
    for (int i = 0; i < 12; i++)
        answer = 2 * answer + (classes[i] != 0);
    return answer;
}

static void characters(void)
{
    long got[257];
#pragma omp target teams distribute parallel for map(from : got)
    for (int c = EOF; c < 256; c++)
        got[c + 1] = classify(c);
    for (int c = EOF; c < 256; c++)
        expect("class", c, got[c + 1], classify(c));
}

int main(int argc, char **argv)
{
    const struct test_case cases[] = {CASE(heap_outlives_the_launch), CASE(allocators), CASE(strings),
                                      CASE(characters)};
    return RUN_CASES(cases, argc, argv);
}
