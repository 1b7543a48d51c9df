// Device variables, function pointers, recursion, and the ways in which C passes values.
#include <complex.h>
#include <math.h>
#include <omp.h>
#include <stdarg.h>
#include <stdint.h>

#include "cases.h"

enum { N = 200 };

typedef int operation(int);

#pragma omp begin declare target
static int twice(int x)
{
    return 2 * x;
}

static int negate(int x)
{
    return -x;
}

static int square(int x)
{
    return x * x;
}

int launches;
double weights[4] = {0.5, 1.5, 2.5, 3.5};
double *heaviest = &weights[3];
static const struct entry {
    const char *name;
    operation *apply;
} entries[] = {{"twice", twice}, {"negate", negate}, {"square", square}};
operation *chosen[N];
#pragma omp end declare target

static int next_serial_number(void)
{
    static int last = 100;
    return ++last;
}

static void variables_persist(void)
{
    double got = 0;
    int serial = 0;
    for (int round = 0; round < 3; round++) {
#pragma omp target map(from : got, serial)
        {
            launches++;
            *heaviest += weights[0];
            got = weights[3];
            serial = next_serial_number();
        }
        weights[0] = 10;
#pragma omp target update to(weights[0 : 1])
    }
    expect_equal(got, 24);
    expect_equal(serial, 103);
    expect_equal(launches, 0);
#pragma omp target update from(launches)
    expect_equal(launches, 3);
}

// A pointer that one kernel stores means the same function in another.
static void function_pointers(void)
{
    int got[N];
#pragma omp target teams distribute parallel for
    for (int i = 0; i < N; i++)
        chosen[i] = i % 5 == 4 ? NULL : entries[i % 3].apply;
#pragma omp target teams distribute parallel for map(from : got)
    for (int i = 0; i < N; i++)
        got[i] = (chosen[i] ? chosen[i](i) : 0) + 1000 * (chosen[i] == negate) + entries[i % 3].name[1];
    for (int i = 0; i < N; i++)
        expect("got", i, got[i],
               (i % 5 == 4 ? 0 : entries[i % 3].apply(i) + 1000 * (i % 3 == 1)) + entries[i % 3].name[1]);
}

static float apply_twice(float (*function)(float), float x)
{
    return function(function(x));
}

static float halve(float x)
{
    return x / 2;
}

static int is_odd(unsigned n);

static int is_even(unsigned n)
{
    return n == 0 || is_odd(n - 1);
}

static int is_odd(unsigned n)
{
    return n != 0 && is_even(n - 1);
}

// Each level has a local array whose address the next level gets.
static int count_queens(const int *placed, int row, int size)
{
    if (row == size)
        return 1;
    int board[8], solutions = 0;
    for (int i = 0; i < row; i++)
        board[i] = placed[i];
    for (int column = 0; column < size; column++) {
        int safe = 1;
        for (int i = 0; i < row && safe; i++)
            safe = board[i] != column && board[i] - column != row - i && column - board[i] != row - i;
        board[row] = column;
        if (safe)
            solutions += count_queens(board, row + 1, size);
    }
    return solutions;
}

static unsigned descend(unsigned depth)
{
    return depth ? (descend(depth - 1) * 3) ^ depth : 1;
}

static void recursion(void)
{
    static const int solutions[] = {1, 1, 0, 0, 2, 10, 4};
    unsigned got[N][4];
#pragma omp target teams distribute parallel for map(from : got)
    for (int i = 0; i < N; i++) {
        got[i][0] = is_even(i);
        got[i][1] = count_queens(NULL, 0, i % 7);
        got[i][2] = descend(i);
        got[i][3] = (unsigned)apply_twice(i % 2 ? halve : sqrtf, (float)(4 * i * i));
    }
    for (int i = 0; i < N; i++) {
        expect("even", i, got[i][0], i % 2 == 0);
        expect("queens", i, got[i][1], solutions[i % 7]);
        expect("descend", i, got[i][2], descend(i));
        expect("pointer", i, got[i][3], i % 2 ? i * i : floor(sqrt(2 * i)));
    }
}

struct record {
    char tag;
    double values[5];
    struct {
        unsigned low : 3, high : 9;
    } bits;
};

struct __attribute__((packed)) unaligned {
    char first;
    int64_t second;
};

typedef float float4 __attribute__((ext_vector_type(4)));

static __attribute__((noinline)) struct record edit(struct record record, int i)
{
    record.values[i % 5] += i;
    record.bits.high += i;
    return record;
}

static __attribute__((noinline)) float4 rotate(float4 vector, int i)
{
    vector[i % 4] += 8;
    return vector.yzwx * 2;
}

static double add_up(int count, ...)
{
    va_list arguments;
    va_start(arguments, count);
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += i % 2 ? va_arg(arguments, double) : va_arg(arguments, int);
    va_end(arguments);
    return sum;
}

static int run_machine(int state)
{
    int steps = 0;
    if (state % 2)
        goto odd;
even:
    steps++;
    state /= 2;
    switch (state % 4) {
    case 0:
        if (state == 0)
            return steps;
        __attribute__((fallthrough));
    case 2:
        goto even;
    default:
        break;
    }
odd:
    steps += 100;
    state--;
    goto even;
}

enum { KINDS = 9 };

static void pass_values(int i, double *results)
{
    struct record original = {'r', {1, 2, 3, 4, 5}, {5, 400}}, edited = edit(original, i);
    results[0] = edited.values[2] + original.values[i % 5] + edited.bits.high + edited.bits.low + edited.tag;
    float4 vector = rotate((float4){1, 2, 3, (float)i}, i);
    results[1] = vector.x + 10 * vector.z + vector[i / 4 % 4];
    results[2] = add_up(i % 5, i, 0.5, (char)3, 0.25f);
    unsigned __int128 wide = ((unsigned __int128)(i + 1) << 90) / (2 * i + 3);
    results[3] = (double)(uint32_t)(wide % 1000003) + (double)(wide >> 70);
    double complex z = (i + 2.0 * I) * (3 - I) / (1 + I);
    results[4] = creal(z) + 1000 * cimag(z) + cabs(3 * i + 4.0 * i * I);
    struct unaligned packed[3] = {{1, i}, {2, -i}, {3, (int64_t)i << 40}};
    results[5] = (double)packed[i % 3].second;
    results[6] = run_machine(i);
    int product;
    results[7] = __builtin_mul_overflow(i, 20000000, &product) + __builtin_popcount(i) +
                 __builtin_clz(i + 1) + (double)__builtin_bswap32(i) + __builtin_rotateleft32(i, i);
    results[8] = (_Float16)(i * 17) + (_Float16)0;
}

static void values_of_every_kind(void)
{
    double got[N][KINDS], want[KINDS];
#pragma omp target teams distribute parallel for map(from : got)
    for (int i = 0; i < N; i++)
        pass_values(i, got[i]);
    for (int i = 0; i < N; i++) {
        pass_values(i, want);
        for (int kind = 0; kind < KINDS; kind++)
            expect("value", 100 * i + kind, got[i][kind], want[kind]);
    }
}

static __attribute__((unused)) int on_gpu(void)
{
    return 1;
}

#pragma omp declare variant(on_gpu) match(device = {kind(gpu)})
static int where(void)
{
    return 0;
}

static void variants(void)
{
    int got = 0;
#pragma omp target map(from : got)
    got = where();
    expect_equal(got, 1);
    expect_equal(where(), 0);
}

int main(int argc, char **argv)
{
    const struct test_case cases[] = {CASE(variables_persist), CASE(function_pointers), CASE(recursion),
                                      CASE(values_of_every_kind), CASE(variants)};
    return RUN_CASES(cases, argc, argv);
}
