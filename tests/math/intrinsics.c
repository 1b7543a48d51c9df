// CUDA's intrinsics, which clang's <math.h> offers to device code, at the edges of their ranges.
#include <limits.h>
#include <math.h>
#include <stdint.h>

#include "expect.h"

// A row has a call, and the result that CUDA's documentation gives it. `V` hides a value from the optimizer.
// clang-format off
#define INTRINSICS \
    ROW(__brev(V(0x80000003u)), 0xc0000001u) \
    ROW(__brevll(V(6ULL)), 3ULL << 61) \
    ROW(__clz(V(0)), 32) \
    ROW(__clz(V(-1)), 0) \
    ROW(__clzll(V(0LL)), 64) \
    ROW(__clzll(V(5LL)), 61) \
    ROW(__ffs(V(0)), 0) \
    ROW(__ffs(V(INT_MIN)), 32) \
    ROW(__ffsll(V(3LL << 40)), 41) \
    ROW(__popc(V(0xf0f0f0f1u)), 17) \
    ROW(__popcll(V(ULLONG_MAX)), 64) \
    ROW(__byte_perm(V(0x33221100u), 0x77665544u, 0xffff0725u), 0x00772255) \
    ROW(__hadd(V(INT_MAX), INT_MAX - 1), INT_MAX - 1) \
    ROW(__hadd(V(-3), 0), -2) \
    ROW(__rhadd(V(INT_MAX), INT_MAX - 1), INT_MAX) \
    ROW(__uhadd(V(UINT_MAX), 2), 1u << 31) \
    ROW(__urhadd(V(UINT_MAX), 2), (1u << 31) + 1) \
    ROW(__mulhi(V(INT_MIN), 6), -3) \
    ROW(__umulhi(V(UINT_MAX), UINT_MAX), UINT_MAX - 1) \
    ROW(__mul64hi(V(LLONG_MIN), 6), -3) \
    ROW(__umul64hi(V(ULLONG_MAX), ULLONG_MAX), ULLONG_MAX - 1) \
    ROW(__mul24(V(0x12ffffff), 5), -5) \
    ROW(__umul24(V(0x12ffffffu), 0x101), 0x00fffeff) \
    ROW(__sad(V(-4), 9, 100), 113) \
    ROW(__usad(V(4u), UINT_MAX, 7), 2) \
    ROW(min(V(-1), 1), -1) \
    ROW(umin(V(UINT_MAX), 1), 1) \
    ROW(llmax(V(LLONG_MIN), -2), -2) \
    ROW(ullmax(V(ULLONG_MAX), 2), ULLONG_MAX) \
    ROW(__float2int_rn(V(2.5f)), 2) \
    ROW(__float2int_rz(V(-2.7f)), -2) \
    ROW(__float2int_rd(V(-2.1f)), -3) \
    ROW(__float2int_ru(V(2.1f)), 3) \
    ROW(__float2int_rn(V(0x1p31f)), INT_MAX) \
    ROW(__float2int_rn(V(-INFINITY)), INT_MIN) \
    ROW(__float2int_rn(V(NAN)), 0) \
    ROW(__float2uint_rd(V(-0.5f)), 0) \
    ROW(__float2uint_rz(V(3e9f)), 3000000000u) \
    ROW(__float2ll_ru(V(1e30f)), LLONG_MAX) \
    ROW(__float2ull_rn(V(0x1.8p63f)), 3ULL << 62) \
    ROW(__double2int_rn(V(2147483647.5)), INT_MAX) \
    ROW(__double2uint_ru(V(4294967294.1)), UINT_MAX) \
    ROW(__double2ll_rd(V(-1e-300)), -1) \
    ROW(__double2ull_rz(V(0x1p64)), ULLONG_MAX) \
    ROW(__int2float_rn(V(16777219)), 16777220) \
    ROW(__uint2float_rn(V(UINT_MAX)), 1ULL << 32) \
    ROW(__ull2double_rn(V((1ULL << 63) + 1025)) - 0x1p63, 2048) \
    ROW(__double2float_rn(V(16777217.0)), 16777216) \
    ROW(__float_as_int(V(-2.0f)), INT_MIN / 2) \
    ROW(__uint_as_float(V(0x42280000u)), 42) \
    ROW(__double_as_longlong(V(2.0)), 1LL << 62) \
    ROW(__longlong_as_double(V(1LL << 62)), 2) \
    ROW(__double2hiint(V(-2.0)), INT_MIN / 2) \
    ROW(__double2loint(V(0x1.00000ffffffffp0)), -1) \
    ROW(__hiloint2double(V(0x43300000), -1), (1LL << 52) + UINT_MAX) \
    ROW(8 * __saturatef(V(0.375f)), 3) \
    ROW(__saturatef(V(7.0f)) + __saturatef(V(-7.0f)) + __saturatef(V(NAN)), 1) \
    ROW(__fdividef(V(21.0f), 3) + __fdiv_rn(V(1.0f), 0.125f) + __frcp_rn(V(0.25f)), 19) \
    ROW(__fsqrt_rn(V(49.0f)) + __frsqrt_rn(V(0.0625f)) + __dsqrt_rn(V(81.0)), 20) \
    ROW(__fsub_rn(__fmul_rn(V(4097.0f), 4097), 16785408), 0) \
    ROW(__fmaf_rn(V(4097.0f), 4097, -16785408), 1) \
    ROW(__dadd_rn(__dmul_rn(V(0x1p27 + 1), 0x1p27 + 1), -0x1p54 - 0x1p28), 0) \
    ROW(__fma_rn(V(0x1p27 + 1), 0x1p27 + 1, -0x1p54 - 0x1p28), 1) \
    ROW(1e4f * (__sinf(V(1.0f)) + __cosf(V(2.0f)) + __tanf(V(0.5f))), 9716) \
    ROW(1e3f * (__expf(V(1.0f)) + __exp10f(V(0.5f)) + __powf(V(2.0f), 0.5f)), 7294) \
    ROW(1e4f * (__logf(V(2.0f)) + __log2f(V(3.0f)) + __log10f(V(5.0f))), 29770)
// clang-format on

enum { LANES = 40 };

static const struct row {
    const char *call;
    int64_t result;
} rows[] = {
#define ROW(call, result) {#call, (int64_t)(result)},
    INTRINSICS
#undef ROW
};

enum { ROWS = sizeof rows / sizeof *rows };

static void evaluate(int64_t *results, int zero)
{
    (void)results, (void)zero;
#ifdef __NVPTX__ // The host has none of them.
#define V(value) (zero ? 1 : (value))
#define ROW(call, result) *results++ = (int64_t)(call);
    INTRINSICS
#undef ROW
#endif
}

int main(void)
{
    static int64_t results[LANES][ROWS];
    int zeros[LANES] = {0};
#pragma omp target parallel for num_threads(LANES) map(to : zeros) map(from : results)
    for (int lane = 0; lane < LANES; lane++)
        evaluate(results[lane], zeros[lane]);
    for (int row = 0; row < ROWS; row++)
        for (int lane = 0; lane < LANES; lane += LANES - 1)
            expect(rows[row].call, lane, results[lane][row], rows[row].result);
    return expect_status();
}
