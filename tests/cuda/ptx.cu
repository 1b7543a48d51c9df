// Inline PTX on single values, against what the manual's definitions give on the host.
#include <algorithm>
#include <cmath>
#include <cuda_fp8.h>
#include <random>

#include "support.h"

typedef unsigned u32;
typedef unsigned long long u64;
enum { THREADS = 512, MOST_ROWS = 80 };

struct inputs {
    u32 a, b, c;
};

template <class To, class From> __host__ __device__ To bits_as(From from)
{
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}

static u32 field(u32 a, u32 start, u32 length, bool is_signed)
{
    start &= 0xff, length &= 0xff;
    u32 sign = is_signed && length ? a >> std::min(start + length - 1, 31U) & 1 : 0, result = 0;
    for (u32 i = 0; i < 32; i++)
        result |= (i < length && start + i < 32 ? a >> (start + i) & 1 : sign) << i;
    return result;
}

static u32 inserted(u32 a, u32 into, u32 start, u32 length)
{
    for (u32 i = 0; i < (length & 0xff) && (start & 0xff) + i < 32; i++)
        into = (into & ~(1U << ((start & 0xff) + i))) | (a >> i & 1) << ((start & 0xff) + i);
    return into;
}

static u32 permuted(u32 a, u32 b, u32 selector)
{
    u32 result = 0;
    for (int i = 0; i < 4; i++, selector >>= 4) {
        u32 byte = ((u64)b << 32 | a) >> 8 * (selector & 7) & 0xff;
        result |= (selector & 8 ? byte / 128 * 0xff : byte) << 8 * i;
    }
    return result;
}

static u32 distances(u32 a, u32 b, u32 sum)
{
    for (int i = 0; i < 32; i += 8)
        sum += std::abs((int)(a >> i & 0xff) - (int)(b >> i & 0xff));
    return sum;
}

static u32 clamped(long long x, long long least, long long most)
{
    return (u32)std::clamp(x, least, most);
}

static float flushed(float x)
{
    return std::fpclassify(x) == FP_SUBNORMAL ? std::copysign(0.f, x) : x;
}

// All NaNs count as one.
__host__ __device__ u32 real(float x)
{
    return std::isnan(x) ? ~0U : bits_as<u32>(x);
}

// clang-format off
#define WORDS(X) \
    X("lop3.b32 %0, %1, %2, %3, (0xf0 & 0xcc) | ~0xaa & 0xff;", (a & b) | ~c) \
    X("prmt.b32 %0, %1, %2, %3;", permuted(a, b, c)) \
    X("prmt.b32.f4e %0, %1, %2, %3;", ((u64)b << 32 | a) >> 8 * (c & 3)) \
    X("prmt.b32.b4e %0, %1, %2, %3;", permuted(a, b, (c & 3) | ((c & 3) + 7) % 8 << 4 | ((c & 3) + 6) % 8 << 8 | ((c & 3) + 5) % 8 << 12)) \
    X("bfe.u32 %0, %1, %2, %3;", field(a, b, c, false)) \
    X("bfe.s32 %0, %1, %2, %3;", field(a, b, c, true)) \
    X("bfi.b32 %0, %1, 0x5a5a5a5a, %2, %3;", inserted(a, 0x5a5a5a5a, b, c)) \
    X("szext.wrap.s32 %0, %1, %2;", field(a, 0, b & 31, true)) \
    X("bmsk.clamp.b32 %0, %2, %3;", inserted(~0U, 0, std::min(b, 32U), std::min(c, 32U))) \
    X("shf.l.clamp.b32 %0, %1, %2, %3;", ((u64)b << 32 | a) << std::min(c, 32U) >> 32) \
    X("shf.r.wrap.b32 %0, %1, %2, %3;", ((u64)b << 32 | a) >> (c & 31)) \
    X("shr.s32 %0, %1, %2;", (int)a >> std::min(b, 31U)) \
    X("shl.b32 %0, %1, %2;", b < 32 ? a << b : 0) \
    X("bfind.s32 %0, %1;", a + 1 < 2 ? ~0U : 31 - __builtin_clz((int)a < 0 ? ~a : a)) \
    X("popc.b32 %0, %1;", __builtin_popcount(a)) \
    X("mad.hi.s32 %0, %1, %2, %3;", (u32)((long long)(int)a * (int)b >> 32) + c) \
    X("mad24.hi.u32 %0, %1, %2, %3;", (u32)((u64)(a & 0xffffff) * (b & 0xffffff) >> 16) + c) \
    X("sub.sat.s32 %0, %1, %2;", clamped((long long)(int)a - (int)b, INT_MIN, INT_MAX)) \
    X("div.s32 %0, %1, %2;", b ? (long long)(int)a / (int)b : -1) \
    X("sad.s32 %0, %1, %2, %3;", (u32)std::llabs((long long)(int)a - (int)b) + c) \
    X("dp2a.hi.s32.u32 %0, %1, %2, %3;", c + (short)a * (b >> 16 & 0xff) + (short)(a >> 16) * (b >> 24)) \
    X("vabsdiff4.u32.u32.u32.add %0, %1, %2, %3;", distances(a, b, c)) \
    X("vshr.u32.u32.u32.clamp.add %0, %1, %2, %3;", (b < 32 ? a >> b : 0) + c) \
    X("vadd.s32.s32.u32 %0, %1.b1, %2.h1;", (signed char)(a >> 8) + (b >> 16)) \
    X("cvt.sat.s16.u32 %0, %1;", clamped(a, SHRT_MIN, SHRT_MAX)) \
    X("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %3;", c << 16 | clamped((int)a, 0, 255) << 8 | clamped((int)b, 0, 255)) \
    X("slct.u32.s32 %0, %1, %2, %3;", (int)c >= 0 ? a : b) \
    X("{ .reg .b16 h<2>; mov.b32 {h0, h1}, %1; mov.b32 %0, {h1, h0}; } // swapped", a << 16 | a >> 16) \
    X("{ .reg .pred p, q; setp.ne.u32 q, %3, 0; setp.lt.and.u32 p|q, %1, %2, !q;\n\t" \
      "mov.u32 %0, 0; @p mov.u32 %0, 1; @q mov.u32 %0, 2; }", c ? 0 : a < b ? 1 : 2) \
    X("{ .reg .pred p; mov.u32 %0, 0; AGAIN%=: setp.eq.u32 p, %1, 0; @p bra.uni END%=;\n" \
      "shr.u32 %1, %1, 1; add.u32 %0, %0, 1; bra AGAIN%=; END%=: }", a ? 32 - __builtin_clz(a) : 0) \
    X("{ .reg .u32 t; sub.cc.u32 t, %1, %2; subc.cc.u32 t, %3, %1; subc.u32 %0, 0, 0; }", -((u64)c < (u64)a + (a < b))) \
    X("{ .reg .u32 t; mad.lo.cc.u32 t, %1, %2, %3; madc.hi.u32 %0, %1, %2, 0; }", ((u64)a * b + c) >> 32) \
    X("cvt.rmi.s32.f32 %0, %1;", std::isnan(x) ? 0 : (u32)(int)std::clamp((double)std::floor(x), -0x1p31, 0x1p31 - 1)) \
    X("cvt.rn.f16x2.f32 %0, %1, %2;", __half_as_ushort(__float2half_rn(x)) * 0x10000U + __half_as_ushort(__float2half_rn(y))) \
    X("cvt.rz.f16.f32 %0, %1;", __half_as_ushort(__float2half_rz(x))) \
    X("cvt.rp.f16.f32 %0, %1;", __half_as_ushort(__float2half_ru(x))) \
    X("cvt.rn.bf16.f32 %0, %1;", __bfloat16_as_ushort(__float2bfloat16(x))) \
    X("cvt.rn.satfinite.e4m3x2.f32 %0, %1, %2;", __nv_cvt_float2_to_fp8x2({y, x}, __NV_SATFINITE, __NV_E4M3)) \
    X("fma.rn.f16x2 %0, %1, %2, %3;", bits_as<u32>(__hfma2(bits_as<__half2>(a), bits_as<__half2>(b), bits_as<__half2>(c)))) \
    X("fma.rn.bf16x2 %0, %1, %2, %3;", \
      bits_as<u32>(__hfma2(bits_as<__nv_bfloat162>(a), bits_as<__nv_bfloat162>(b), bits_as<__nv_bfloat162>(c)))) \
    X("set.ltu.u32.f32 %0, %1, %2;", x >= y ? 0 : ~0U)
#define REALS(X) \
    X("cvt.f32.f16 %0, %1;", __half2float(__ushort_as_half((unsigned short)a))) \
    X("cvt.rn.f32.s32 %0, %1;", (float)(int)a) \
    X("cvt.rni.f32.f32 %0, %1;", std::rint(x)) \
    X("add.ftz.f32 %0, %1, %2;", flushed(flushed(x) + flushed(y))) \
    X("mul.sat.f32 %0, %1, 0f3F000000;", x * 0.5f > 0 ? std::min(x * 0.5f, 1.f) : 0) \
    X("fma.rn.f32 %0, %1, %2, -1.5;", std::fma(x, y, -1.5f)) \
    X("max.f32 %0, %1, %2;", std::isnan(x) ? y : std::isnan(y) ? x : x == y ? bits_as<float>(a & b) : std::max(x, y)) \
    X("copysign.f32 %0, %1, %2;", std::copysign(y, x))
// clang-format on

// A statement may write to its input, so each gets a copy.
#define RUN(text, finish)                                        \
    {                                                            \
        u32 d, scratch = a;                                      \
        asm("" text : "=&r"(d), "+r"(scratch) : "r"(b), "r"(c)); \
        out[row++][threadIdx.x] = finish;                        \
    }
#define RUN_WORD(text, want) RUN(text, d)
#define RUN_REAL(text, want) RUN(text, real(bits_as<float>(d)))

__global__ void on_words(const inputs *in, u32 (*out)[THREADS])
{
    const auto [a, b, c] = in[threadIdx.x];
    int row = 0;
    WORDS(RUN_WORD)
    REALS(RUN_REAL)
}

static void check_column(inputs in, u32 (*out)[THREADS], int column)
{
    const auto [a, b, c] = in;
    const float x = bits_as<float>(a), y = bits_as<float>(b);
    int row = 0;
#define CHECK_WORD(text, want) expect(text, column, out[row++][column], (u32)(want));
#define CHECK_REAL(text, want) CHECK_WORD(text, real(want))
    WORDS(CHECK_WORD)
    REALS(CHECK_REAL)
}

static void test_words()
{
    static const u32 edges[] = {0,          1,   8,          31,         32,         0x104,     0x7fffffff,
                                0x80000000, ~0U, 0x7f800000, 0x477ff000, 0x33000000, 0x3f800000};
    std::mt19937 random(THREADS); // NOLINT(bugprone-random-generator-seed,cert-msc*): each run has the same
    auto pick = [&]() -> u32 {
        return random() % 3 ? random() % 2 ? random() : random() % 0x14000000 + 0x34000000
                            : edges[random() % std::size(edges)];
    };
    auto *in = managed<inputs>(THREADS);
    auto *out = managed<u32[THREADS]>(MOST_ROWS);
    std::generate_n(in, THREADS, [&] { return inputs{pick(), pick(), pick()}; });
    on_words<<<1, THREADS>>>(in, out);
    finish();
    for (int column = 0; column < THREADS; column++)
        check_column(in[column], out, column);
}

__device__ __noinline__ u64 add_low(u64 x, u64 y)
{
    asm volatile("add.cc.u64 %0, %0, %1;" : "+l"(x) : "l"(y));
    return x;
}

__device__ __noinline__ u32 carry()
{
    u32 flag;
    asm volatile("addc.u32 %0, 0, 0;" : "=r"(flag));
    return flag;
}

enum { CARRY, SCAN, BALLOT, NEIGHBOUR, PAIR, SCOPE, COUNT, COPIED, ROWS };

__global__ void together(u32 (*out)[THREADS], u32 *totals, const u32 *squares)
{
    __shared__ u32 cells[THREADS];
    __shared__ u64 barrier;
    const u32 t = threadIdx.x, own = __cvta_generic_to_shared(&cells[t]),
              at_barrier = __cvta_generic_to_shared(&barrier);
    add_low(~0ULL - 100, t);
    out[CARRY][t] = carry();
    u32 sum = t;
    for (int step = 1; step < warpSize; step *= 2)
        asm volatile(
            "{ .reg .u32 r; .reg .pred p; shfl.sync.up.b32 r|p, %0, %1, 0, -1; @p add.u32 %0, r, %0; }"
            : "+r"(sum)
            : "r"(step));
    out[SCAN][t] = sum;
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, !p, 0xffffffff; }"
                 : "=r"(out[BALLOT][t])
                 : "r"(t % 4));
    asm volatile("st.shared.u32 [%1], %2; bar.sync 0; ld.shared.u32 %0, [%3 + -4];"
                 : "=r"(out[NEIGHBOUR][t])
                 : "r"(own), "r"(3 * t), "r"((own | 4))
                 : "memory");
    u64 low, high;
    asm volatile("ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2];"
                 : "=l"(low), "=l"(high)
                 : "l"(squares + (t & ~3U)));
    out[PAIR][t] = (u32)(low >> 32) + (u32)high;
    asm volatile(
        "red.add.u32 [%0], %1; red.global.max.u32 [%0+4], %1; red.add.noftz.f16x2 [%0+8], %2;" ::"l"(totals),
        "r"(t), "r"(0x3c004000)
        : "memory");
    asm volatile("{ .reg .u32 kept;");
    asm volatile("mov.u32 kept, %%tid.x;");
    asm volatile("mul.lo.u32 %0, kept, WARP_SZ; }" : "=r"(out[SCOPE][t]));
    if (t == 0)
        asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(at_barrier), "n"(THREADS) : "memory");
    asm volatile("{ .reg .pred p; setp.lt.u32 p, %1, 77; bar.red.popc.u32 %0, 0, p; }"
                 : "=r"(out[COUNT][t])
                 : "r"(t)
                 : "memory");
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4, %2; cp.async.wait_all;" ::"r"(own),
                 "l"(squares + t), "r"(t % 2 ? 4 : 1)
                 : "memory");
    asm volatile("{ .reg .b64 state; .reg .pred p; mbarrier.arrive.shared.b64 state, [%0];\n"
                 "WAIT: mbarrier.test_wait.shared.b64 p, [%0], state; @!p bra WAIT; }" ::"r"(at_barrier)
                 : "memory");
    out[COPIED][t] = cells[THREADS - 1 - t];
}

static void test_threads()
{
    auto *out = managed<u32[THREADS]>(ROWS);
    u32 *totals = managed<u32>(3), *squares = managed<u32>(THREADS);
    for (u32 t = 0; t < THREADS; t++)
        squares[t] = t * t;
    together<<<1, THREADS>>>(out, totals, squares);
    finish();
    for (u32 t = 0; t < THREADS; t++) {
        const u32 first = t & ~31U, other = THREADS - 1 - t;
        expect("carry", t, out[CARRY][t], t > 100);
        expect("scan", t, out[SCAN][t], (first + t) * (t - first + 1) >> 1);
        expect("ballot", t, out[BALLOT][t], 0x11111111);
        expect("neighbour", t, out[NEIGHBOUR][t], 3 * (t & ~1U));
        expect("pair", t, out[PAIR][t], squares[(t & ~3U) + 1] + squares[(t & ~3U) + 2]);
        expect("scope", t, out[SCOPE][t], 32 * t);
        expect("count", t, out[COUNT][t], 77);
        expect("copied", t, out[COPIED][t], squares[other] & (other % 2 ? ~0U : 0xff));
    }
    expect_equal(totals[0], THREADS * (THREADS - 1) >> 1);
    expect_equal(totals[1], THREADS - 1);
    expect_equal(totals[2], 0x60006400); // 512 and 1024
}

int main()
{
    test_words();
    test_threads();
    return expect_status();
}
