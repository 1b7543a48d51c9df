// Directed rounding against the host's rounding modes, and the narrow floats against a search through all
// values.
#include <algorithm>
#include <cfenv>
#include <cuComplex.h>
#include <cuda_fp4.h>
#include <random>
#include <vector>

#include "support.h"

enum { CASES = 20000, MODES = 3, OPERATIONS = 8 };

template <class Real> struct trial {
    Real a, b, c, results[OPERATIONS][MODES];
    long long whole;
};

#define IN_MODES(row, name, ...)                \
    t.results[row][0] = name##_rz(__VA_ARGS__); \
    t.results[row][1] = name##_ru(__VA_ARGS__); \
    t.results[row][2] = name##_rd(__VA_ARGS__)
#define ROUND(real, letter, fused)                                      \
    __global__ void round_all(trial<real> *trials)                      \
    {                                                                   \
        trial<real> &t = trials[blockIdx.x * blockDim.x + threadIdx.x]; \
        IN_MODES(0, __##letter##add, t.a, t.b);                         \
        IN_MODES(1, __##letter##sub, t.a, t.b);                         \
        IN_MODES(2, __##letter##mul, t.a, t.b);                         \
        IN_MODES(3, __##letter##div, t.a, t.b);                         \
        IN_MODES(4, __##letter##sqrt, t.a);                             \
        IN_MODES(5, fused, t.a, t.b, t.c);                              \
        IN_MODES(6, __ll2##real, t.whole);                              \
        IN_MODES(7, __ull2##real, t.whole);                             \
    }

ROUND(float, f, __fmaf)
ROUND(double, d, __fma)

static std::mt19937_64 random_bits(1); // NOLINT(cert-*,bugprone-*): the same cases in every run

template <class Real> static Real random_real()
{
    using limits = std::numeric_limits<Real>;
    const Real edges[] = {0, 1,  limits::denorm_min(), limits::min(), limits::max(), limits::infinity(),
                          3, 0.5};
    const unsigned long long bits = random_bits();
    const Real sign = bits & 1 ? -1 : 1, digits = (Real)(random_bits() >> 11) / 0x1p53;
    const int range = limits::max_exponent + limits::digits;
    if (bits >> 1 & 1)
        return sign * std::ldexp(digits, (int)(random_bits() % 8));
    return sign * (bits >> 2 & 3 ? std::ldexp(digits, (int)(random_bits() % (2 * range)) - range)
                                 : edges[bits >> 4 & 7]);
}

static void expect_same(const char *what, long index, double got, double want)
{
    if (!std::isnan(got) || !std::isnan(want)) {
        expect(what, index, got, want);
        expect(what, index, std::signbit(got), std::signbit(want));
    }
}

template <class Real> static void test_directed_rounding()
{
    auto *trials = managed<trial<Real>>(CASES);
    for (int i = 0; i < CASES; i++) {
        const Real a = random_real<Real>(), b = random_real<Real>();
        trials[i] = {a, b, i % 4 ? random_real<Real>() : -a * b, {}, (long long)random_bits() >> i % 64};
    }
    round_all<<<CASES / 100, 100>>>(trials);
    finish();
    const int modes[] = {FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
    for (int i = 0; i < CASES * MODES; i++) {
        const volatile trial<Real> &t = trials[i / MODES];
        fesetround(modes[i % MODES]);
        const volatile Real wanted[] = {t.a + t.b,      t.a - t.b,
                                        t.a * t.b,      t.a / t.b,
                                        std::sqrt(t.a), std::fma(t.a, t.b, t.c),
                                        (Real)t.whole,  (Real)(long double)(unsigned long long)t.whole};
        fesetround(FE_TONEAREST);
        for (int row = 0; row < OPERATIONS; row++)
            expect_same("rounded", 10L * i + row, t.results[row][i % MODES], wanted[row]);
    }
}

// The positive values of a format in the order of their bits, and then the one that would follow the largest.
struct format {
    std::vector<long double> values;

    format(int fraction_bits, int bias, int count)
    {
        for (int bits = 0; bits <= count; bits++) {
            const int exponent = bits >> fraction_bits, fraction = bits & ((1 << fraction_bits) - 1);
            values.push_back(std::ldexp(fraction + (exponent ? 1 << fraction_bits : 0) + 0.0L,
                                        std::max(exponent, 1) - bias - fraction_bits));
        }
    }

    [[nodiscard]] int below(long double x) const
    {
        return (int)(std::upper_bound(values.begin(), values.end(), std::fabs(x)) - values.begin()) - 1;
    }

    [[nodiscard]] int nearest(long double x) const
    {
        const int low = below(x);
        if (low + 1 == (int)values.size())
            return low;
        const long double middle = (values[low] + values[low + 1]) / 2;
        return low + (std::fabs(x) > middle || (std::fabs(x) == middle && low % 2));
    }
};

struct narrowed {
    double x;
    unsigned short a, b, c;
    unsigned short of_double[2], toward_zero[2], fused[2], sum[2];
    float widened[2];
    unsigned char eight[2];
};

__global__ void narrow_all(narrowed *all)
{
    narrowed &t = all[blockIdx.x * blockDim.x + threadIdx.x];
    const half a = __ushort_as_half(t.a), b = __ushort_as_half(t.b), c = __ushort_as_half(t.c);
    const nv_bfloat16 p = __ushort_as_bfloat16(t.a), q = __ushort_as_bfloat16(t.b),
                      r = __ushort_as_bfloat16(t.c);
    t.of_double[0] = __half_as_ushort(t.x);
    t.of_double[1] = __bfloat16_as_ushort(t.x);
    t.toward_zero[0] = __half_as_ushort(__float2half_rz((float)t.x));
    t.toward_zero[1] = __bfloat16_as_ushort(__float2bfloat16_rz((float)t.x));
    t.fused[0] = __half_as_ushort(__hfma2({c, a}, {c, b}, {a, c}).y);
    t.fused[1] = __bfloat16_as_ushort(__hfma(p, q, r));
    t.sum[0] = __half_as_ushort(a + b);
    t.sum[1] = __bfloat16_as_ushort(p + q);
    t.widened[0] = a;
    t.widened[1] = p;
    t.eight[0] = __nv_fp8_e4m3(t.x).__x;
    t.eight[1] = __nv_fp8_e5m2(t.x).__x;
}

static void test_narrow_floats()
{
    const format sixteen[] = {{10, 15, 0x7c00}, {7, 127, 0x7f80}}, eight[] = {{3, 7, 0x7e}, {2, 15, 0x7b}};
    auto *all = managed<narrowed>(CASES);
    for (int i = 0; i < CASES; i++) {
        const format &near = sixteen[i % 2];
        const size_t bits = random_bits() % 0x7c00;
        // Ties, and what lies just beside them.
        all[i].x = (double)((near.values[bits] + near.values[bits + 1]) / 2 * (1 + 0x1p-40 * (i % 3 - 1)));
        all[i].a = random_bits() % 0x7c00;
        // The terms are close enough for a long double to hold their sum.
        all[i].b = 0x3800 + random_bits() % 0xa00;
        all[i].c = std::min(all[i].a + random_bits() % 0x1000, 0x7bffUL);
    }
    narrow_all<<<CASES / 100, 100>>>(all);
    finish();
    for (int i = 0; i < 2 * CASES; i++) {
        const narrowed &t = all[i / 2];
        const int kind = i % 2;
        const format &own = sixteen[kind];
        const long double a = own.values[t.a], b = own.values[t.b], c = own.values[t.c];
        expect("of a double", i, t.of_double[kind], own.nearest(t.x));
        expect("toward zero", i, t.toward_zero[kind],
               std::min(own.below((float)t.x), (int)own.values.size() - 2));
        expect("fused", i, t.fused[kind], own.nearest(a * b + c));
        expect("sum", i, t.sum[kind], own.nearest(a + b));
        expect("widened", i, t.widened[kind], a);
        expect("of eight bits", i, t.eight[kind], eight[kind].nearest(t.x));
    }
    expect_equal((float)__nv_fp8_e4m3(-0.3F), -0.3125);
    expect_equal(__nv_fp4x4_e2m1(float4{0.25F, 0.75F, -2.5F, 100}).__x, 0x7c20);
    expect_equal(__nv_cvt_float_to_fp4(5.9F, __NV_E2M1, cudaRoundZero), 6);
    expect_equal((float)__nv_fp6_e2m3(-100), -7.5);
    expect_equal((float)__nv_fp6_e3m2(0.07), 0.0625);
    expect_equal((float)__nv_fp8_e8m0(-3.0F), 4);
    expect_equal(__nv_cvt_float_to_e8m0(3e38F, __NV_NOSAT, cudaRoundPosInf), 0xff);
    expect_equal(__nv_cvt_e8m0_to_bf16raw(0).x, 0x40);
    expect_equal(__nv_cvt_float_to_fp8(1e9F, __NV_NOSAT, __NV_E5M2), 0x7c);
    expect_equal((int)half(-70000), INT_MIN);
}

__global__ void in_words(unsigned *out, unsigned a, unsigned b)
{
    const unsigned results[] = {__vaddss4(a, b),
                                __vsubus2(a, b),
                                __vavgs4(a, b),
                                __vcmpgts4(a, b),
                                __vsadu4(a, b),
                                (unsigned)__dp4a((int)a, (int)b, 1),
                                __dp2a_hi(a, b, 1U),
                                __viaddmax_s16x2_relu(a, b, 0),
                                __funnelshift_rc(a, b, 40),
                                __funnelshift_l(a, b, 36),
                                __fns(a, 3, 2),
                                __fns(a, 31, -2),
                                __fns(a, 31, 2)};
    for (const unsigned result : results)
        *out++ = result;
}

static void test_integers()
{
    const unsigned wanted[] = {0x807f0002,
                               0x00000000,
                               0xbf400001,
                               0x00ffff00,
                               0x7f + 0x7e + 0xfe + 0,
                               128 + 127 - 1 + 1 + 1,
                               0x0101 * 1 + 0x807f * 0xff + 1,
                               0x7f800002,
                               0xff01ff01,
                               0xf01ff018,
                               16,
                               22,
                               UINT_MAX};
    auto *out = managed<unsigned>(std::size(wanted));
    in_words<<<1, 1>>>(out, 0x807f0101, 0xff01ff01);
    finish();
    for (size_t i = 0; i < std::size(wanted); i++)
        expect("in a word", (long)i, out[i], wanted[i]);
}

static void test_math_on_the_host()
{
    expect_true(std::fabs(erf(erfinv(0.3)) - 0.3) < 1e-15);
    expect_true(std::fabs(erfc(erfcinv(1e-200)) / 1e-200 - 1) < 1e-12);
    expect_true(std::fabs(normcdf(normcdfinv(0.01)) - 0.01) < 1e-16);
    expect_equal(cospi(2.5), 0);
    expect_equal(rsqrt(4.0F), 0.5);
    expect_equal(cuCimag(cuCdiv(make_cuDoubleComplex(0, 4e300), make_cuDoubleComplex(2e300, 0))), 2);
}

int main()
{
    test_directed_rounding<float>();
    test_directed_rounding<double>();
    test_narrow_floats();
    test_integers();
    test_math_on_the_host();
    return expect_status();
}
