// Every schedule and counter type of worksharing and distribute loops runs each iteration exactly once.
#include <limits.h>
#include <omp.h>
#include <stdint.h>
#include <stdlib.h>

#include "cases.h"

enum { TEAMS = 5, THREADS = 37, MOST = 1000, LOOPS = 11 };
static const int counts[] = {0, 1, THREADS - 1, THREADS, TEAMS *THREADS + 1, MOST};
enum { COUNTS = sizeof counts / sizeof *counts };

static int hits[LOOPS][MOST], owners[LOOPS][MOST];

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define VISIT(loop, i) \
    (hits[loop][i]++, owners[loop][i] = omp_get_team_num() * THREADS + omp_get_thread_num())

static void expect_once(int loops, int count)
{
    for (int loop = 0; loop < loops; loop++)
        for (int i = 0; i < MOST; i++)
            expect("hits", loop * MOST + i, hits[loop][i], i < count);
    memset(hits, 0, sizeof hits);
}

#define WORKSHARE(loop, ...)    \
    PRAGMA(omp for __VA_ARGS__) \
    for (int i = 0; i < n; i++) \
        VISIT(loop, i);

static void worksharing_schedules(void)
{
    for (int k = 0; k < COUNTS; k++) {
        int n = counts[k], chunk = 3 + k;
#pragma omp target parallel num_threads(THREADS) map(hits, owners)
        {
            WORKSHARE(0, schedule(static))
            WORKSHARE(1, schedule(static, chunk) nowait)
            WORKSHARE(2, schedule(static, 1))
            WORKSHARE(3, schedule(dynamic) nowait)
            WORKSHARE(4, schedule(monotonic : dynamic, chunk) nowait)
            WORKSHARE(5, schedule(guided))
            WORKSHARE(6, schedule(nonmonotonic : guided, 2000))
            WORKSHARE(7, schedule(auto))
            WORKSHARE(8, simd schedule(simd : static, 4))
            WORKSHARE(9, schedule(static, INT_MAX / 2))
            omp_set_schedule(omp_sched_static, chunk);
            WORKSHARE(10, schedule(runtime))
        }
        expect_once(LOOPS, n);
        for (int i = 0; i < n; i++) {
            expect("static", i, i == 0 || owners[0][i] >= owners[0][i - 1], 1);
            expect("chunked", i, owners[1][i], i / chunk % THREADS);
            expect("cyclic", i, owners[2][i], i % THREADS);
            expect("dynamic", i, owners[4][i], owners[4][i - i % chunk]);
            expect("runtime", i, owners[10][i], i / chunk % THREADS);
        }
    }
}

#define DISTRIBUTE(loop, ...)          \
    PRAGMA(omp distribute __VA_ARGS__) \
    for (int i = 0; i < n; i++)        \
        VISIT(loop, i);

static void distribute_schedules(void)
{
    for (int k = 0; k < COUNTS; k++) {
        int n = counts[k], chunk = 50 + k;
#pragma omp target teams num_teams(TEAMS) thread_limit(THREADS) map(hits, owners)
        {
            DISTRIBUTE(0)
            DISTRIBUTE(1, dist_schedule(static, chunk))
            DISTRIBUTE(2, simd)
            DISTRIBUTE(3, parallel for)
            DISTRIBUTE(4, parallel for dist_schedule(static, chunk) schedule(static, 2))
            DISTRIBUTE(5, parallel for dist_schedule(static) schedule(dynamic, 3))
            DISTRIBUTE(6, parallel for simd schedule(guided) num_threads(5))
        }
        expect_once(7, n);
        for (int i = 0; i < n; i++) {
            expect("team", i, owners[1][i], i / chunk % TEAMS * THREADS);
            expect("team", i, owners[4][i] / THREADS, i / chunk % TEAMS);
        }
    }
}

#define COMBINED(loop, ...)                          \
    PRAGMA(omp target __VA_ARGS__ map(hits, owners)) \
    for (int i = 0; i < n; i++)                      \
        hits[loop][i]++;

static void combined_constructs(void)
{
    for (int k = 0; k < COUNTS; k++) {
        int n = counts[k];
        COMBINED(0, teams distribute parallel for simd)
        COMBINED(1, teams distribute parallel for num_teams(TEAMS) num_threads(THREADS) schedule(static, 7))
        COMBINED(2, teams distribute parallel for dist_schedule(static, 100) thread_limit(THREADS))
        COMBINED(3, teams distribute parallel for num_teams(2 * MOST) schedule(dynamic) if (parallel : n > 40))
        COMBINED(4, teams distribute simd)
        COMBINED(5, teams loop)
        COMBINED(6, parallel loop order(concurrent))
        COMBINED(7, simd simdlen(8))
        expect_once(8, n);
    }
}

static void counter_types(void)
{
    int n = 201;
    int64_t far = INT64_C(1) << 40;
#pragma omp target teams num_teams(TEAMS) thread_limit(THREADS) map(hits)
    {
#pragma omp distribute parallel for
        for (unsigned i = UINT_MAX - n; i < UINT_MAX; i++)
            hits[0][UINT_MAX - 1 - i]++;
#pragma omp distribute parallel for schedule(dynamic, 4)
        for (int64_t i = -far; i < far * (n - 1); i += far)
            hits[1][i / far + 1]++;
#pragma omp distribute parallel for schedule(static, 5)
        for (size_t i = 3 * n; i > 0; i -= 3)
            hits[2][i / 3 - 1]++;
#pragma omp distribute parallel for
        for (signed char i = -100; i <= 100; i++)
            hits[3][i + 100]++;
#pragma omp distribute parallel for schedule(guided, 2)
        for (int *cell = hits[4]; cell != hits[4] + n; cell++)
            ++*cell;
#pragma omp distribute parallel for schedule(dynamic)
        for (uint64_t i = UINT64_MAX - n; i < UINT64_MAX; i++)
            hits[5][UINT64_MAX - 1 - i]++;
#pragma omp distribute parallel for
        for (int i = INT_MAX; i > INT_MAX - n; i--)
            hits[6][INT_MAX - i]++;
    }
    expect_once(7, n);
}

static void collapsed_nests(void)
{
    int depth = 5, height = 7, width = 19;
#pragma omp target teams distribute parallel for collapse(3) map(hits)
    for (int z = 0; z < depth; z++)
        for (long y = height - 1; y >= 0; y--)
            for (int x = 1; x <= 2 * width; x += 2)
                hits[0][(z * height + y) * width + x / 2]++;
    expect_once(1, depth * height * width);

#pragma omp target parallel for collapse(2) map(hits)
    for (int row = 0; row < width; row++)
        for (int column = 0; column <= row; column++)
            hits[0][row * (row + 1) / 2 + column]++;
    expect_once(1, width * (width + 1) / 2);

#pragma omp target teams distribute parallel for collapse(2) map(hits)
#pragma omp tile sizes(4, 8)
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            hits[0][y * width + x]++;
    expect_once(1, height * width);
}

static void last_iteration(void)
{
    for (int k = 1; k < COUNTS; k++) {
        int n = counts[k], last = -1, counter = -1, values[4] = {0};
#pragma omp target teams distribute parallel for lastprivate(last, counter) map(last, counter) \
    num_teams(TEAMS) thread_limit(THREADS)
        for (counter = 0; counter < n; counter++)
            last = 3 * counter;
        expect_equal(last, 3 * (n - 1));
        expect_equal(counter, n);

#pragma omp target map(values) thread_limit(THREADS)
        {
            int chunked = 0, dynamic = 0, stepped = 10, both = 4;
#pragma omp parallel
            {
#pragma omp for lastprivate(chunked) schedule(static, 3)
                for (int i = 0; i < n; i++)
                    chunked = i + 1;
#pragma omp for lastprivate(dynamic) schedule(dynamic, 5)
                for (int i = 0; i < n; i++)
                    dynamic = i + 2;
#pragma omp for linear(stepped : 2)
                for (int i = 0; i < n; i++)
                    stepped += 2;
#pragma omp for firstprivate(both) lastprivate(both)
                for (int i = 0; i < n; i++)
                    both *= i == n - 1 ? n : 1;
            }
            values[0] = chunked, values[1] = dynamic, values[2] = stepped, values[3] = both;
        }
        expect_equal(values[0], n);
        expect_equal(values[1], n + 1);
        expect_equal(values[2], 10 + 2 * n);
        expect_equal(values[3], 4 * n);
    }
}

// Two static loops of one length give each thread the same iterations, so nowait between them is safe.
static void static_loops_agree(void)
{
    int first[MOST], second[MOST];
#pragma omp target parallel num_threads(THREADS) map(from : first, second)
    {
#pragma omp for schedule(static) nowait
        for (int i = 0; i < MOST; i++)
            first[i] = omp_get_thread_num();
#pragma omp for schedule(static) nowait
        for (int i = 0; i < MOST; i++)
            second[i] = first[i] - omp_get_thread_num();
    }
    for (int i = 0; i < MOST; i++)
        expect("second", i, second[i], 0);
}

static int take_ticket(int *next)
{
    return (*next)++;
}

// What a thread has counted shows the size of its team, wherever it keeps the count.
static void private_memory_lasts_between_iterations(void)
{
    int by_address[MOST], in_array[MOST], in_struct[MOST], through_memory[MOST], next = 0, seen[3] = {0};
    struct {
        int counts[3];
    } tally = {0};
#pragma omp target parallel for num_threads(THREADS) schedule(static, 1) firstprivate(next) \
    map(from : by_address)
    for (int i = 0; i < MOST; i++)
        by_address[i] = take_ticket(&next);
#pragma omp target parallel for num_threads(THREADS) schedule(static, 1) firstprivate(seen) \
    map(from : in_array)
    for (int i = 0; i < MOST; i++)
        in_array[i] = seen[i % THREADS % 3]++;
#pragma omp target parallel for num_threads(THREADS) schedule(static, 1) firstprivate(tally) \
    map(from : in_struct)
    for (int i = 0; i < MOST; i++)
        in_struct[i] = take_ticket(&tally.counts[i % THREADS % 3]);
#pragma omp target parallel for num_threads(THREADS) schedule(static, 1) firstprivate(next) \
    map(from : through_memory)
    for (int i = 0; i < MOST; i++) {
        int *counters[2] = {&next, &next};
        through_memory[i] = take_ticket(counters[i % 2]);
    }
    for (int i = 0; i < MOST; i++) {
        int turn = i / THREADS;
        expect("through memory", i, through_memory[i], turn);
        expect("by address", i, by_address[i], turn);
        expect("in an array", i, in_array[i], turn);
        expect("in a struct", i, in_struct[i], turn);
    }
}

// Iterations that are a team's size apart run on one thread, and so need nothing to order them.
static void a_thread_keeps_its_iterations(void)
{
    for (int threads = 37; threads <= 128; threads += 13) {
        int turns[MOST], total = 0;
#pragma omp target parallel for num_threads(threads) schedule(static, 1) reduction(+ : total) \
    map(from : turns)
        for (int i = 0; i < MOST; i++) {
            turns[i] = i < threads ? 0 : turns[i - threads] + 1;
            total++;
        }
        expect_equal(total, MOST);
        for (int i = 0; i < MOST; i++) {
            int turn = i / threads;
            expect("turns", i, turns[i], turn);
        }
    }
}

// A thread that runs two chunks in a row looks as if it had one, so only a lower bound can be checked.
static void expect_long_first_chunk(const int *owner, int threads)
{
    for (int i = 0; i < MOST / threads / 2; i++)
        expect("first chunk", i, owner[i], owner[0]);
}

static void guided_chunks_shrink(void)
{
    enum { FEW = 4, LEAST = 5 };
    int turns[MOST], next = 0;
#pragma omp target parallel for num_threads(FEW) schedule(guided, LEAST) map(owners)
    for (int i = 0; i < MOST; i++)
        owners[0][i] = omp_get_thread_num();
    expect_long_first_chunk(owners[0], FEW);
    int runs = 0;
    for (int i = 1, start = 0; i < MOST; i++) {
        if (owners[0][i] != owners[0][start]) {
            expect("long enough", start, i - start >= LEAST, 1);
            start = i, runs++;
        }
    }
    expect_true(runs < MOST / LEAST / 4);
    // Only on a GPU can one thread take them all.
    expect_true(runs > 2 * FEW || getenv("HEDDLE_DEVICE"));

#pragma omp target parallel for num_threads(FEW) schedule(guided) firstprivate(next) map(from : turns)
    for (int i = 0; i < MOST; i++)
        turns[i] = next++ - i;
    expect_long_first_chunk(turns, FEW);
}

// clang's own code runs only some iterations of this spelling, and takes its body for code that all threads
// may run.
static void teams_loop_in_separate_target(void)
{
    for (int k = 0; k < COUNTS; k++) {
        int n = counts[k], sum = 0, inner[MOST][2] = {0};
#pragma omp target map(hits, sum)
#pragma omp teams loop reduction(+ : sum)
        for (int i = 0; i < n; i++)
            hits[0][i]++, sum += i;
#pragma omp target map(hits, inner)
#pragma omp teams loop num_teams(TEAMS) thread_limit(THREADS)
        for (size_t i = 0; i < (size_t)n; i++) {
            hits[1][i]++;
#pragma omp parallel for
            for (int j = 0; j < 2; j++)
                inner[i][j]++;
        }
        expect_once(2, n);
        expect("sum", n, 2 * sum, n * (n - 1));
        for (int i = 0; i < n; i++)
            expect("inner", i, inner[i][0] + inner[i][1], 2);
    }
}

// clang makes the loop twice, on the same variables.
static void conditional_simd(void)
{
    for (int wanted = 0; wanted < 2; wanted++) {
        int n = MOST;
        COMBINED(0, teams distribute parallel for simd if (simd : wanted))
        COMBINED(1, parallel for simd if (simd : wanted))
        COMBINED(2, teams distribute parallel for simd if (simd : wanted) schedule(static, 3))
        expect_once(3, n);
    }
}

int main(int argc, char **argv)
{
    const struct test_case cases[] = {
        CASE(worksharing_schedules),
        CASE(distribute_schedules),
        CASE(combined_constructs),
        CASE(counter_types),
        CASE(collapsed_nests),
        CASE(last_iteration),
        CASE(static_loops_agree),
        CASE(private_memory_lasts_between_iterations),
        CASE(a_thread_keeps_its_iterations),
        CASE(guided_chunks_shrink),
        CASE(teams_loop_in_separate_target),
        CASE(conditional_simd),
    };
    return RUN_CASES(cases, argc, argv);
}
