// Code that LLVM 22 gets wrong unless Heddle steers it away. The expected values are worked out one by one
// through a volatile counter, since the host's compiler has the same faults.
#include <ompx.h>
#include <stdint.h>

#include "cases.h"

enum { BLOCK = 64, COUNT = 4 * BLOCK };

#define PRAGMA(...) _Pragma(#__VA_ARGS__)

static int scrambled(int i)
{
    return (int)((uint32_t)(i + 1) * 0x9e3779b9U);
}

// `formula` makes an output of x, y and a flag. Heddle vectorizes the first kernel, and LLVM the second.
#define ELEMENTWISE(name, input, output, formula)                                               \
    static output name##_of(input x, input y, int flag)                                         \
    {                                                                                           \
        (void)y, (void)flag;                                                                    \
        return formula;                                                                         \
    }                                                                                           \
    static void name(void)                                                                      \
    {                                                                                           \
        input xs[COUNT], ys[COUNT];                                                             \
        int flags[COUNT];                                                                       \
        output threads[COUNT], lanes[COUNT];                                                    \
        for (volatile int i = 0; i < COUNT; i++) {                                              \
            xs[i] = (input)scrambled(i), ys[i] = (input)scrambled(-i * i);                      \
            flags[i] = i % 3;                                                                   \
        }                                                                                       \
        PRAGMA(omp target teams ompx_bare num_teams(1) thread_limit(COUNT))                     \
        {                                                                                       \
            int i = ompx_thread_id_x();                                                         \
            threads[i] = name##_of(xs[i], ys[i], flags[i]);                                     \
        }                                                                                       \
        PRAGMA(omp target simd)                                                                 \
        for (int i = 0; i < COUNT; i++)                                                         \
            lanes[i] = name##_of(xs[i], ys[i], flags[i]);                                       \
        for (volatile int i = 0; i < COUNT; i++) {                                              \
            expect(#name " by threads", i, threads[i] == name##_of(xs[i], ys[i], flags[i]), 1); \
            expect(#name " by lanes", i, lanes[i] == name##_of(xs[i], ys[i], flags[i]), 1);     \
        }                                                                                       \
    }

ELEMENTWISE(bits_of_two_words, uint32_t, uint32_t, flag ? (x & 0xf) | (y & ~0xfU) : x)
ELEMENTWISE(bits_by_difference, int64_t, int64_t, flag ? ((x ^ y) & 0xf0f) ^ y : x)
ELEMENTWISE(top_of_a_product, int16_t, int16_t, (int16_t)((int64_t)(x)*y >> 33))
ELEMENTWISE(middle_of_a_product, int16_t, int32_t, (int32_t)((uint64_t)((int64_t)(x)*y) >> 16))

static __int128 from_sign_and_magnitude(int64_t bits)
{
    __int128 magnitude = bits & INT64_MAX;
    return bits == 0 ? 0 : bits < 0 ? -magnitude : magnitude;
}

ELEMENTWISE(signs_used_twice, int64_t, __int128, from_sign_and_magnitude(x))

static void key_that_repeats(void)
{
    uint8_t text[COUNT] = {0}, key[COUNT];
    for (int i = 0; i < COUNT; i++)
        key[i] = (uint8_t)(i + 1);
    size_t length = COUNT;
#pragma omp target
    for (unsigned i = 0; i < length; i++)
        text[i] ^= key[i % 4];
    for (volatile int i = 0; i < COUNT; i++)
        expect("text", i, text[i], i % 4 + 1);
}

static void key_that_repeats_in_a_simd_loop(void)
{
    int text[COUNT + 1] = {0}, key[COUNT], length = COUNT;
    for (int i = 0; i < COUNT; i++)
        key[i] = i + 1;
    unsigned start = 1;
#pragma omp target simd
    for (int i = 0; i < length; i++)
        text[i + start] = key[i & 3];
    for (volatile int i = 0; i < COUNT; i++)
        expect("text", i, text[i + 1], i % 4 + 1);
}

static void some_threads_swap(void)
{
    int kept[COUNT], held[COUNT];
    for (int i = 0; i < COUNT; i++)
        kept[i] = -i, held[i] = i * i;
#pragma omp target teams ompx_bare num_teams(COUNT / BLOCK) thread_limit(BLOCK) map(kept, held)
    {
        int i = ompx_block_id_x() * BLOCK + ompx_thread_id_x(), mine = held[i];
        if (mine % 3) {
            int old = kept[i];
            kept[i] = mine;
            mine = old;
        }
        held[i] = mine;
    }
    for (int i = 0; i < COUNT; i++) {
        expect("kept", i, kept[i], i % 3 ? i * i : -i);
        expect("held", i, held[i], i % 3 ? -i : i * i);
    }
}

// This one is left to LLVM's loop vectorizer.
static void some_iterations_swap(void)
{
    int first[COUNT], second[COUNT], *kept = first, *held = second;
    for (int i = 0; i < COUNT; i++)
        kept[i] = -i, held[i] = i * i;
#pragma omp target simd map(kept[ : COUNT], held[ : COUNT])
    for (int i = 0; i < COUNT; i++) {
        int mine = held[i];
        if (mine % 3) {
            int old = kept[i];
            kept[i] = mine;
            mine = old;
        }
        held[i] = mine + 1;
    }
    for (int i = 0; i < COUNT; i++) {
        expect("kept", i, kept[i], i % 3 ? i * i : -i);
        expect("held", i, held[i], 1 + (i % 3 ? -i : i * i));
    }
}

// Each row has a mask of eight lanes and one of sixteen bytes, which is more than there are registers for.
static void bytes_in_short_rows(void)
{
    enum { BLOCKS = 3, WIDTH = 6, HEIGHT = 15, LENGTH = BLOCKS * WIDTH * HEIGHT, MARGIN = 16 };
    uint8_t bytes[LENGTH + MARGIN];
    int words[LENGTH] = {0};
    uint8_t turns = 2;
    memset(bytes, 100, sizeof bytes);
#pragma omp target teams ompx_bare num_teams(BLOCKS) thread_limit(WIDTH, HEIGHT) map(bytes, words)
    {
        int block = ompx_block_id_x(), i = (block * HEIGHT + ompx_thread_id_y()) * WIDTH + ompx_thread_id_x();
        for (int turn = 0; turn < turns; turn++) {
            words[i] += i * turn;
            if (block != 1)
                bytes[i] -= 25;
        }
    }
    for (int i = 0; i < LENGTH + MARGIN; i++)
        expect("bytes", i, bytes[i], i < LENGTH && i / (WIDTH * HEIGHT) != 1 ? 50 : 100);
    for (int i = 0; i < LENGTH; i++)
        expect("words", i, words[i], i);
}

// In all vectors but the first, there is no last active lane whose value to store.
static void first_thread_stores_in_a_loop(void)
{
    enum { LARGE = 0x40000000 };
    float results[4] = {0};
    unsigned sums[COUNT];
    int turns = 3;
#pragma omp target teams ompx_bare num_teams(1) thread_limit(COUNT) map(results, sums)
    {
        int thread = ompx_thread_id_x();
        unsigned sum = 0;
        float mine = (float)(int)(LARGE - 3 * (unsigned)thread);
        for (int turn = 0; turn < turns; turn++) {
            if (thread == 0)
                results[turns] = mine;
            sum = sum * 5 + thread;
        }
        sums[thread] = sum;
    }
    expect_equal(results[turns], LARGE);
    for (volatile int i = 0; i < COUNT; i++)
        expect("sums", i, sums[i], 31 * i);
}

static void private_array_in_a_simd_loop(void)
{
    int left[COUNT], right[COUNT], sides[COUNT], chosen[COUNT], others[COUNT];
    for (volatile int i = 0; i < COUNT; i++)
        left[i] = i, right[i] = -i, sides[i] = i % 3 == 0;
#pragma omp target simd
    for (int i = 0; i < COUNT; i++) {
        int both[2] = {left[i], right[i]};
        chosen[i] = both[sides[i]];
    }
#pragma omp target parallel for simd num_threads(1)
    for (int i = 0; i < COUNT; i++) {
        int both[2] = {left[i], right[i]};
        others[i] = both[1 - sides[i]];
    }
    for (volatile int i = 0; i < COUNT; i++) {
        expect("chosen", i, chosen[i], i % 3 ? i : -i);
        expect("others", i, others[i], i % 3 ? -i : i);
    }
}

static void array_reduced_by_a_simd_loop(void)
{
    enum { BINS = 4 };
    int keys[COUNT], bins[BINS] = {0};
    for (volatile int i = 0; i < COUNT; i++)
        keys[i] = i % BINS;
#pragma omp target simd reduction(+ : bins[ : BINS])
    for (int i = 0; i < COUNT; i++)
        bins[keys[i]]++;
    for (int bin = 0; bin < BINS; bin++)
        expect("bins", bin, bins[bin], COUNT / BINS);
}

static void scratch_or_default(void)
{
    int values[COUNT], copies[2 * COUNT], unset = -1, length = COUNT;
    int *from = values, *to = copies, *fallback = &unset;
    for (volatile int i = 0; i < COUNT; i++)
        values[i] = i % 3 ? i : 0;
#pragma omp target map(from[ : COUNT], to[ : 2 * COUNT], fallback[ : 1])
    for (int i = 0; i < length; i++) {
        int scratch;
        const int *next = fallback;
        if (from[i]) {
            scratch = from[i];
            next = &scratch;
        }
        to[i] = 0;
        to[i + length] = *next;
    }
    for (volatile int i = 0; i < COUNT; i++)
        expect("copies", i, copies[COUNT + i], i % 3 ? i : -1);
}

static void budget_that_counts_down(void)
{
    unsigned budgets[COUNT], cost = 3;
    int length = COUNT;
#pragma omp target
    {
        unsigned left = UINT32_MAX;
        for (int i = 0; i < length; i++) {
            budgets[i] = left;
            if (__builtin_sub_overflow(left, cost, &left))
                __builtin_unreachable();
        }
    }
    for (volatile int i = 0; i < COUNT; i++)
        expect("budgets", i, budgets[i], UINT32_MAX - cost * i);
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        CASE(bits_of_two_words),
        CASE(bits_by_difference),
        CASE(top_of_a_product),
        CASE(middle_of_a_product),
        CASE(signs_used_twice),
        CASE(key_that_repeats),
        CASE(key_that_repeats_in_a_simd_loop),
        CASE(some_threads_swap),
        CASE(some_iterations_swap),
        CASE(bytes_in_short_rows),
        CASE(first_thread_stores_in_a_loop),
        CASE(private_array_in_a_simd_loop),
        CASE(array_reduced_by_a_simd_loop),
        CASE(scratch_or_default),
        CASE(budget_that_counts_down),
    };
    return RUN_CASES(cases, argc, argv);
}
