// Reductions across teams: several types and operators, an array section and a user-defined one.
// The floating-point terms add exactly, so their order does not matter.
#include <omp.h>

#include "expect.h"

enum { N = 5003, BINS = 6 };
struct peak {
    int value, index;
};
static int in[N];

static struct peak higher(struct peak a, struct peak b)
{
    return b.value > a.value || (b.value == a.value && b.index < a.index) ? b : a;
}
#pragma omp declare reduction(peak : struct peak : omp_out = higher(omp_out, omp_in)) \
    initializer(omp_priv = {-1, 0})

int main(void)
{
    for (int i = 0; i < N; i++)
        in[i] = (i * 97 + 5) % 1201 + 3;
    long sum = 11, want_sum = 11;
    double quarters = 0.5, want_quarters = 0.5;
    float low = 1e9f, want_low = 1e9f;
    unsigned char bits = 0, want_bits = 0;
    int bins[BINS] = {1, 2, 3, 4, 5, 6}, want_bins[BINS] = {1, 2, 3, 4, 5, 6};
    struct peak top = {-1, 0}, want_top = {-1, 0};
#pragma omp target teams distribute parallel for num_teams(7) map(to : in) reduction(+ : sum, quarters) \
    reduction(min : low) reduction(^ : bits)
    for (int i = 0; i < N; i++) {
        if (omp_is_initial_device())
            __builtin_trap();
        sum += in[i] * 3000000L, quarters += in[i] * 0.25, bits ^= in[i];
        if (in[i] < low)
            low = in[i];
    }
#pragma omp target teams distribute parallel for num_teams(3) map(to : in) reduction(+ : bins[0 : BINS])
    for (int i = 0; i < N; i++)
        bins[in[i] % BINS]++;
#pragma omp target teams distribute parallel for map(to : in) reduction(peak : top)
    for (int i = 0; i < N; i++)
        top = higher(top, (struct peak){in[i], i});
    for (int i = 0; i < N; i++) {
        want_sum += in[i] * 3000000L, want_quarters += in[i] * 0.25, want_bits ^= in[i];
        if (in[i] < want_low)
            want_low = in[i];
        want_bins[in[i] % BINS]++;
        want_top = higher(want_top, (struct peak){in[i], i});
    }
    expect("sum", 0, sum, want_sum);
    expect("quarters", 0, quarters, want_quarters);
    expect("low", 0, low, want_low);
    expect("bits", 0, bits, want_bits);
    expect("top.value", 0, top.value, want_top.value);
    expect("top.index", 0, top.index, want_top.index);
    for (int k = 0; k < BINS; k++)
        expect("bins", k, bins[k], want_bins[k]);
    return expect_status();
}
