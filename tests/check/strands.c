// Bugs within one thread's share of the work, and idioms that look like them. With an argument, it has the
// bugs that its lines are marked with.
#include <omp.h>
#include <stdlib.h>

#include "expect.h"

enum { N = 256, THREADS = 32 };

static int a[2 * N], b[N];

static void iterations(int bug)
{
    // Both ends of each dependence land on one thread, or on one team.
#pragma omp target parallel for num_threads(THREADS) map(a)
    for (int i = 0; i < N; i++)
        a[i + (bug ? THREADS : N)] = a[i] + 1; // bug: data-race
#pragma omp target teams distribute num_teams(2) map(a)
    for (int i = 0; i < N; i++)
        a[i == 3 && bug ? 2 : i] += 1; // bug: data-race
}

static void iterations_in_order(void)
{
    int slots[THREADS] = {0}, total = 0, teams[4] = {0};
#pragma omp target parallel for num_threads(THREADS) map(slots)
    for (int i = 0; i < N; i++)
        slots[omp_get_thread_num()]++;
#pragma omp target teams distribute num_teams(4) map(teams)
    for (int i = 0; i < N; i++)
        teams[omp_get_team_num()]++;
#pragma omp target parallel for num_threads(4) schedule(static, 8) map(b)
    for (int i = 0; i < N; i++)
        b[i] = i % 8 ? b[i - 1] + 1 : 0;
#pragma omp target parallel for num_threads(1) map(total)
    for (int i = 0; i < N; i++)
        total++;
#pragma omp target parallel num_threads(4) map(total)
    {
        int *own = malloc(sizeof *own);
        *own = 0;
#pragma omp for schedule(dynamic) nowait
        for (int i = 0; i < N; i++) {
            ++*own;
#pragma omp critical
            total++;
        }
#pragma omp critical
        total += *own;
        free(own);
    }
    expect_true(total + slots[1] + teams[1] + b[N - 1] == 3 * N + N / THREADS + N / 4 + 7);
}

static void lanes(int bug)
{
    int distance = bug ? 3 : 4;
#pragma omp target simd safelen(4) map(a)
    for (int i = 4; i < N; i++)
        a[i] = a[i - distance] + 1; // bug: data-race
                                    // OpenMP keeps dependences that run forwards in the text.
#pragma omp target simd map(a, b)
    for (int i = 1; i < N; i++) {
        a[i] = a[i + 1];
        b[i] = a[i - 1];
    }
#pragma omp target map(a)
#pragma clang loop vectorize_width(4)
    for (int i = 1; i < N; i++)
        a[i] = a[i - 1] / 2;
}

static void tasks(int bug)
{
    int x = 0, y = 0, z = 0, deep = 0, sum = 0;
#pragma omp target parallel num_threads(2) map(x, y, z, deep, sum)
#pragma omp single
    {
#pragma omp task depend(out : x)
        x = 1;
#pragma omp task depend(in : x) depend(out : y)
        y = 2;
#pragma omp task depend(in : y) if (0)
        x += y;
#pragma omp task
        {
            z = x; // bug: data-race
#pragma omp task
            deep = 5; // bug: data-race
            if (!bug) {
#pragma omp taskwait
            }
        }
        if (bug)
            sum = z; // bug: data-race
#pragma omp taskwait
        sum = deep; // bug: data-race
#pragma omp taskgroup
#pragma omp task
#pragma omp task
        y = 7;
        sum += y + z;
    }
    expect_equal(sum, 15);
}

static void private_variables(int bug)
{
    int sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
    for (int i = 0; i < N; i++) {
        int scale;
        if (i != N - bug)
            scale = 2;
        sum += scale; // bug: uninitialized
    }
#pragma omp target teams distribute parallel for reduction(+ : sum)
    for (int i = 0; i < N; i++) {
        int parts[4];
        for (int k = bug; k < 4; k++)
            parts[k] = 1;
        sum += parts[i % 4]; // bug: uninitialized
    }
    expect_true(bug || sum == 3 * N);
}

static void members(int bug)
{
    struct record {
        int grid[2][3], count, rest[1];
    } *record = calloc(1, sizeof *record + 4 * sizeof(int));
    char *bytes = (char *)record;
    int last = 5 + bug;
#pragma omp target map(bytes[0 : sizeof *record + 4 * sizeof(int)])
    {
        struct record *own = (struct record *)bytes;
        own->grid[0][last] = 1; // bug: out-of-bounds
        own->rest[last - 2] = 1;
    }
    expect_equal(record->count, bug);
    free(record);
}

static void volatile_flags(int bug)
{
    int data = 0, flag = 0, seen = 0;
#pragma omp target teams num_teams(2) map(data, flag, seen)
    if (omp_get_team_num() == 0) {
        *(volatile int *)&data = 4; // bug: data-race
        if (!bug)
            __atomic_thread_fence(__ATOMIC_SEQ_CST);
        *(volatile int *)&flag = 1;
    } else {
        while (!*(volatile int *)&flag) {
        }
        *(volatile int *)&seen = *(volatile int *)&data; // bug: data-race
    }
    expect_equal(seen, 4);
}

// Only the guess for a compare-exchange may race with atomics.
static void guesses(int bug)
{
    int most = 0, count = 0;
#pragma omp target teams distribute parallel for map(most, count, b)
    for (int i = 0; i < N; i++) {
        for (int seen = most; seen < i && !__atomic_compare_exchange_n(&most, &seen, i, 0, __ATOMIC_RELAXED,
                                                                       __ATOMIC_RELAXED);) {
        }
        __atomic_fetch_add(&count, 1, __ATOMIC_RELAXED); // bug: data-race
        b[i] = bug ? count : 0;                          // bug: data-race
    }
    expect_equal(most, N - 1);
}

int main(int argc, char **argv)
{
    (void)argv;
    iterations(argc > 1);
    iterations_in_order();
    lanes(argc > 1);
    tasks(argc > 1);
    private_variables(argc > 1);
    members(argc > 1);
    volatile_flags(argc > 1);
    guesses(argc > 1);
    return expect_status();
}
