// Scans and conditional lastprivate give what the serial loop gives, on the device and the host. This is C
// and C++.
#include <stdlib.h>

#include "expect.h"

enum { N = 300, TEAMS = 4 };

#pragma omp declare target
static int last_multiple(int divisor, int count)
{
    int at = -1;
#pragma omp parallel num_threads(4)
#pragma omp for lastprivate(conditional : at) schedule(guided)
    for (int i = 1; i < count; i++)
        if (i % divisor == 0)
            at = i;
    return at;
}

struct sum {
    long value;
};
#pragma omp declare reduction(add : struct sum : omp_out.value += omp_in.value) initializer(omp_priv = {0})

static void scans(int (*out)[N], long *totals)
{
    int sum = 1000, most = 50, assigned = 5, lanes = 7;
    struct sum own = {3};
#pragma omp parallel num_threads(4)
    {
#pragma omp for reduction(inscan, + : sum) reduction(inscan, max : most)
        for (int i = 0; i < N; i++) {
            out[0][i] = sum, out[1][i] = most;
#pragma omp scan exclusive(sum, most)
            sum += i, most = most > i ? most : i;
        }
#pragma omp for simd reduction(inscan, + : assigned)
        for (int i = 0; i < N; i++) {
            assigned = 2;
#pragma omp scan inclusive(assigned)
            out[2][i] = assigned;
        }
    }
#pragma omp parallel for simd reduction(inscan, add : own)
    for (int i = 0; i < N; i++) {
        own.value += 1;
#pragma omp scan inclusive(own)
        out[3][i] = (int)own.value;
    }
#pragma omp simd reduction(inscan, + : lanes)
    for (int i = 0; i < N; i++) {
        lanes += 3;
#pragma omp scan inclusive(lanes)
        out[4][i] = lanes;
    }
    *totals = sum + most + assigned + own.value + lanes;
}
#pragma omp end declare target

static void check_scans(int on_device)
{
    int out[5][N];
    long totals = 0;
#pragma omp target map(from : out, totals) if (on_device)
    scans(out, &totals);
    for (int i = 0; i < N; i++) {
        const int want[] = {1000 + i * (i - 1) / 2, i > 51 ? i - 1 : 50, 7 + 2 * i, 4 + i, 10 + 3 * i};
        for (int k = 0; k < 5; k++)
            expect("scan", 1000 * k + i, out[k][i], want[k]);
    }
    expect_equal(totals, 45850 + 299 + 605 + 303 + 907);
}

static void long_scan(int count)
{
    long sum = 0, middle = 0;
#pragma omp target map(sum, middle)
#pragma omp parallel for reduction(inscan, + : sum)
    for (int i = 0; i < count; i++) {
        sum += i & 1;
#pragma omp scan inclusive(sum)
        if (i == count / 2)
            middle = sum;
    }
    expect_equal(sum + middle, 0.75 * count);
}

static void last_assignments(int on_device, int key)
{
    int of_teams[TEAMS], across = -1, lanes = -1, counted = 100, plain = -1;
#pragma omp target teams distribute map(from : of_teams) if (on_device)
    for (int team = 0; team < TEAMS; team++)
        of_teams[team] = last_multiple(100 * team + 7, key);
    for (int team = 0; team < TEAMS; team++)
        expect("team", team, of_teams[team],
               key > 100 * team + 7 ? (key - 1) - (key - 1) % (100 * team + 7) : -1);
#pragma omp target parallel for simd lastprivate(conditional : across) \
    lastprivate(plain) if (target : on_device)
    for (int i = 0; i < N; i++) {
        plain = i;
        if (i < key)
            across = i;
    }
#pragma omp target simd lastprivate(conditional : lanes) if (target : on_device)
    for (int i = 0; i < N; i++)
        if (i < key)
            lanes = i;
#pragma omp target parallel for firstprivate(counted) \
    lastprivate(conditional : counted) if (target : on_device)
    for (int i = 0; i < N; i++)
        if (i == key - 1)
            counted += i;
    expect_equal(across, key - 1);
    expect_equal(lanes, key - 1);
    expect_equal(plain, N - 1);
    expect_equal(counted, key ? 99 + key : 100);
}

int main(void)
{
    for (int on_device = 0; on_device < 2; on_device++) {
        check_scans(on_device);
        last_assignments(on_device, 250);
        last_assignments(on_device, 20);
        last_assignments(on_device, 0);
    }
    long_scan(2000000);
    return expect_status();
}
