// Code that the SIMD engine interleaves, pairs or regroups. Each case runs one function on the host too.
#include <ompx.h>

#include <cstdint>
#include <initializer_list>

#include "cases.h"

namespace
{

constexpr int BLOCK = 224, BLOCKS = 3, COUNT = BLOCK * BLOCKS, FIELDS = 4, ROOM = FIELDS * COUNT;

using char4 = int8_t __attribute__((ext_vector_type(4)));
using uchar4 = uint8_t __attribute__((ext_vector_type(4)));
using short2 = int16_t __attribute__((ext_vector_type(2)));

using thread_code = void(uint32_t *out, const uint32_t *in, int i, int number);

template <thread_code run> void compare(std::initializer_list<int> numbers)
{
    static uint32_t in[ROOM], on_host[ROOM], on_device[ROOM];
    uint32_t state = 1;
    for (uint32_t &word : in)
        word = state = state * 1664525 + 1013904223;
    for (const int number : numbers) {
        for (int i = 0; i < ROOM; i++)
            on_host[i] = on_device[i] = i;
        for (int i = 0; i < COUNT; i++)
            run(on_host, in, i, number);
        uint32_t *out = on_device;
        const uint32_t *from = in;
#pragma omp target teams ompx_bare num_teams(BLOCKS) thread_limit(BLOCK) map(out[ : ROOM]) \
    map(to : from[ : ROOM])
        run(out, from, ompx_block_id_x() * BLOCK + ompx_thread_id_x(), number);
        for (int i = 0; i < ROOM; i++)
            expect("out", i, on_device[i], on_host[i]);
    }
}

uint32_t long_chain(uint32_t word, int turns)
{
    auto x = static_cast<float>(word % 64);
    for (int turn = 0; turn < turns; turn++)
        x = __builtin_fabsf(x - 7) - 1 + 4 - 2;
    return static_cast<uint32_t>(x);
}

void chain_within_bounds(uint32_t *out, const uint32_t *in, int i, int bound)
{
    if (i < bound)
        out[i] += long_chain(in[i], 20 + bound % 9);
}

void chain_with_two_ends(uint32_t *out, const uint32_t *in, int i, int turns)
{
    const uint32_t result = long_chain(in[i], turns);
    if (turns % 2)
        out[i] += result;
    else if (result > 4)
        out[COUNT + i] += result * i;
}

/* A vector that has stored must not be run again when its neighbours disagree. */
void interleaved_vectors_run_once()
{
    compare<chain_within_bounds>({0, 1, 64, 100, BLOCK + 130, COUNT - 1, COUNT});
    compare<chain_with_two_ends>({0, 5, 6});
}

template <typename A, typename B> uint32_t dot(uint32_t left, uint32_t right)
{
    const auto a = __builtin_bit_cast(A, left);
    const auto b = __builtin_bit_cast(B, right);
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

void byte_dots(uint32_t *out, const uint32_t *in, int i, int uniform)
{
    const auto *bytes = reinterpret_cast<const int8_t *>(in);
    const uint32_t a = in[i], b = in[COUNT + i];
    out[i] = dot<char4, char4>(a, b);
    out[COUNT + i] = dot<uchar4, char4>(a >> 4 & 0x0f0f0f0f, b) + dot<uchar4, uchar4>(a, b);
    out[2 * COUNT + i] =
        (a & 0x7f) * (b >> 8 & 3) + (a >> 16 & 0xff) * (b >> 24) + (a >> 8 & 0xff) * (b & 0xff);
    for (int k = 0; k < 4; k++)
        out[3 * COUNT + i] += bytes[4 * i + k] * bytes[uniform + k];
}

void casts(uint32_t *out, const uint32_t *in, int i, int /*number*/)
{
    out[i] = __builtin_bit_cast(uint32_t, __builtin_bit_cast(uchar4, in[i]).wzyx / static_cast<uint8_t>(3));
    out[COUNT + i] = __builtin_bit_cast(uint32_t, __builtin_bit_cast(short2, in[i]).yx >> 2);
}

void bytes_keep_their_signs_and_places()
{
    compare<byte_dots>({0, 9});
    compare<casts>({0});
}

template <int WRITTEN> void scatter(uint32_t *out, const uint32_t *in, int i, int bound)
{
    uint32_t *record = out + static_cast<long>(FIELDS) * (i * 11 % COUNT);
    const uint32_t word = in[i];
    for (int field = WRITTEN - 1; field >= 0 && i < bound; field--)
        record[FIELDS - WRITTEN + field] = word + field;
}

void butterfly(uint32_t *out, const uint32_t *in, int i, int distance)
{
    const long other = i ^ distance;
    uint32_t *pair = out + 2 * other;
    const uint32_t word = in[other];
    pair[0] = word;
    pair[1] = i;
}

void scattered_records_leave_their_neighbours_alone()
{
    compare<scatter<2>>({COUNT, 77});
    compare<scatter<3>>({COUNT, 77});
    compare<scatter<4>>({COUNT, 77});
    compare<butterfly>({0, 1, 4, 16, 31});
}

} // namespace

int main(int argc, char **argv)
{
    static const test_case cases[] = {
        CASE(interleaved_vectors_run_once),
        CASE(bytes_keep_their_signs_and_places),
        CASE(scattered_records_leave_their_neighbours_alone),
    };
    return RUN_CASES(cases, argc, argv);
}
