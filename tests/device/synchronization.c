// critical, single, masked, sections and atomic.
#include <omp.h>
#include <stdbool.h>
#include <stdint.h>

#include "cases.h"

enum { TEAMS = 6, THREADS = 70, N = TEAMS * THREADS };

static void append(int *list, int *length, int value)
{
#pragma omp critical(list)
    list[(*length)++] = value;
}

static void critical_regions(void)
{
    int list[TEAMS][THREADS], lengths[TEAMS] = {0};
    double sums[TEAMS] = {0};
#pragma omp target teams num_teams(TEAMS) thread_limit(THREADS) map(from : list) map(lengths, sums)
#pragma omp parallel
    {
        int team = omp_get_team_num(), thread = omp_get_thread_num();
        if (thread % 3)
            append(list[team], &lengths[team], thread);
        for (int round = 0; round < thread % 4; round++) {
#pragma omp critical
            sums[team] += 0.5;
        }
        if (thread % 3 == 0)
            append(list[team], &lengths[team], thread);
    }
    for (int team = 0; team < TEAMS; team++) {
        int seen[THREADS] = {0}, rounds = 0;
        expect("lengths", team, lengths[team], THREADS);
        for (int t = 0; t < lengths[team]; t++)
            seen[list[team][t]]++, rounds += t % 4;
        for (int t = 0; t < THREADS; t++)
            expect("seen", t, seen[t], 1);
        expect("sums", team, sums[team], rounds / 2.0);
    }
}

// Programs find a minimum and its place like this, and count on it across teams too.
static void critical_in_a_loop(void)
{
    int best = N, where = -1;
#pragma omp target teams distribute parallel for num_teams(TEAMS) thread_limit(32) map(best, where)
    for (int i = 0; i < N; i++) {
        int value = (i * 101 + 50) % N;
#pragma omp critical
        if (value < best)
            best = value, where = i;
    }
    expect_equal(best, 0);
    expect_equal((where * 101 + 50) % N, 0);
}

static void one_thread_only(void)
{
    int runs[TEAMS][5] = {0}, copies[N];
#pragma omp target teams num_teams(TEAMS) thread_limit(THREADS) map(runs) map(from : copies)
#pragma omp parallel
    {
        int team = omp_get_team_num(), *mine = runs[team];
        int token = -1;
        double table[3] = {0};
        for (int round = 0; round < 3; round++) {
#pragma omp single
            mine[0]++;
#pragma omp master
            mine[1] += 1 + omp_get_thread_num();
#pragma omp masked filter(40 + round)
            mine[2] += omp_get_thread_num();
#pragma omp masked filter(THREADS)
            mine[3]++;
#pragma omp single nowait
            mine[4]++;
#pragma omp single copyprivate(token, table)
            token = 10 * team + round, table[round] = mine[0];
        }
        copies[team * THREADS + omp_get_thread_num()] = token + (int)(1000 * table[2]);
    }
    const int want[5] = {3, 3, 40 + 41 + 42, 0, 3};
    for (int team = 0; team < TEAMS; team++) {
        for (int i = 0; i < 5; i++)
            expect("runs", i, runs[team][i], want[i]);
        for (int t = 0; t < THREADS; t++)
            expect("copies", t, copies[team * THREADS + t], 3000 + 10 * team + 2);
    }
}

static void sections(void)
{
    for (int threads = 1; threads <= THREADS; threads += threads) {
        int runs[3] = {0}, sum = 0, last = 0;
#pragma omp target map(runs, sum, last) thread_limit(THREADS)
#pragma omp parallel sections num_threads(threads) reduction(+ : sum) lastprivate(last)
        {
#pragma omp section
            runs[0]++, sum += 1, last = 10;
#pragma omp section
            runs[1]++, sum += 2, last = 20;
#pragma omp section
            runs[2]++, sum += 4, last = 30;
        }
        expect_true(runs[0] == 1 && runs[1] == 1 && runs[2] == 1);
        expect_equal(sum, 7);
        expect_equal(last, 30);
    }
}

struct cells {
    int8_t tiny;
    uint8_t flags;
    int16_t small;
    int difference, least, flipped;
    unsigned product, mask, field : 11;
    long long wide, most;
    float single, largest;
    double precise, smallest;
    int bins[7];
};

static void update_atomically(struct cells *cells, int i)
{
#pragma omp atomic
    cells->tiny++;
#pragma omp atomic
    cells->flags |= 1 << i % 7;
#pragma omp atomic update seq_cst
    cells->small += 3;
#pragma omp atomic relaxed
    cells->difference -= i;
#pragma omp atomic
    cells->flipped = 5 - cells->flipped;
#pragma omp atomic
    cells->product *= 2 * i + 1;
#pragma omp atomic
    cells->mask ^= i * 2654435761u;
#pragma omp atomic
    cells->field += 3;
#pragma omp atomic
    cells->wide += (long long)i << 33;
#pragma omp atomic
    cells->single += 0.25f;
#pragma omp atomic
    cells->precise -= i * 0.5;
#pragma omp atomic
    cells->bins[i * i % 7]++;
    int value = i * 37 % 101 - 50;
    long long long_value = value;
    float float_value = (float)value;
    double double_value = value;
#pragma omp atomic compare
    cells->least = value < cells->least ? value : cells->least;
#pragma omp atomic compare
    if (cells->most < long_value) {
        cells->most = long_value;
    }
#pragma omp atomic compare
    cells->largest = cells->largest < float_value ? float_value : cells->largest;
#pragma omp atomic compare
    cells->smallest = cells->smallest > double_value ? double_value : cells->smallest;
}

static void atomic_updates(void)
{
    const struct cells start = {.product = 1, .flipped = 1};
    struct cells want = start, in_global = start, in_shared;
    for (int i = 0; i < N + 1; i++)
        update_atomically(&want, i);
#pragma omp target teams distribute parallel for num_teams(TEAMS) map(in_global)
    for (int i = 0; i < N + 1; i++)
        update_atomically(&in_global, i);
#pragma omp target teams num_teams(1) thread_limit(THREADS) map(from : in_shared)
    {
        struct cells cells = start;
#pragma omp parallel for
        for (int i = 0; i < N + 1; i++)
            update_atomically(&cells, i);
        in_shared = cells;
    }
    for (int k = 0; k < 2; k++) {
        const struct cells *got = k ? &in_shared : &in_global;
#define SAME(member) expect(#member, k, got->member, want.member)
        SAME(tiny), SAME(flags), SAME(small), SAME(difference), SAME(least), SAME(flipped), SAME(product);
        SAME(mask), SAME(field), SAME(wide), SAME(most), SAME(single), SAME(largest), SAME(precise);
        SAME(smallest), SAME(bins[0]), SAME(bins[1]), SAME(bins[2]), SAME(bins[3]), SAME(bins[4]);
    }
}

static void atomic_captures(void)
{
    int next = 0, baton = N, owner = -1, winners = 0, taken[N] = {0}, passed[N + 1] = {0},
        levels[N + 1] = {0};
    double level = 0;
#pragma omp target teams distribute parallel for map(next, baton, owner, winners, taken, passed, level, \
                                                         levels)
    for (int i = 0; i < N; i++) {
        int ticket, previous, won;
        double reached;
#pragma omp atomic capture
        ticket = next++;
        taken[ticket]++;
#pragma omp atomic capture
        {
            previous = baton;
            baton = i;
        }
        passed[previous]++;
#pragma omp atomic capture acq_rel
        reached = level += 1;
        levels[(int)reached]++;
#pragma omp atomic compare capture
        {
            won = owner == -1;
            if (won) {
                owner = i;
            }
        }
        if (won)
            __atomic_fetch_add(&winners, 1, __ATOMIC_RELAXED);
    }
    for (int i = 0; i < N; i++) {
        expect("taken", i, taken[i], 1);
        expect("passed", i, passed[i], i != baton);
        expect("levels", i, levels[i + 1], 1);
    }
    expect_true(winners == 1 && owner >= 0 && owner < N);
}

// What ports of CUDA code write in place of atomicCAS and its relatives.
static void atomic_builtins(void)
{
    enum { SLOTS = 512 };
    unsigned table[SLOTS] = {0}, highest = 0;
    uint64_t sum_bits = 0;
#pragma omp target teams distribute parallel for map(table, highest, sum_bits)
    for (unsigned i = 0; i < N; i++) {
        unsigned key = i / 2 + 1;
        for (unsigned slot = key * key % SLOTS;; slot = (slot + 1) % SLOTS) {
            unsigned found = __sync_val_compare_and_swap(&table[slot], 0, key);
            if (found == 0 || found == key)
                break;
        }
        __atomic_fetch_max(&highest, i * 7 % N, __ATOMIC_RELAXED);
        uint64_t old = __atomic_load_n(&sum_bits, __ATOMIC_RELAXED);
        while (!__atomic_compare_exchange_n(&sum_bits, &old,
                                            __builtin_bit_cast(uint64_t, __builtin_bit_cast(double, old) + i),
                                            true, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED)) {
        }
    }
    int keys[N / 2 + 1] = {0};
    for (int slot = 0; slot < SLOTS; slot++)
        keys[table[slot]]++;
    for (int key = 1; key <= N / 2; key++)
        expect("keys", key, keys[key], 1);
    expect_equal(highest, N - 7);
    expect_equal(__builtin_bit_cast(double, sum_bits), N * (N - 1) / 2.0);
}

int main(int argc, char **argv)
{
    const struct test_case cases[] = {
        CASE(critical_regions), CASE(critical_in_a_loop), CASE(one_thread_only), CASE(sections),
        CASE(atomic_updates),   CASE(atomic_captures),    CASE(atomic_builtins),
    };
    return RUN_CASES(cases, argc, argv);
}
