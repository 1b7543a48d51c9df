// Struct member maps, a mapper, target update and a declare target global.
// It counts on device memory being separate from the host's, as on a GPU.
#include <omp.h>

#include "expect.h"

enum { N = 90 };
struct span {
    int len;
    int *items;
};
#pragma omp declare mapper(struct span s) map(s, s.items[0 : s.len])
struct record {
    int before, values[N], total, after;
};
int gain = 2;
#pragma omp declare target(gain)

int main(void)
{
    int items[N];
    struct span span = {N, items};
    struct record rec = {.before = 1, .after = 2};
    for (int i = 0; i < N; i++)
        items[i] = i, rec.values[i] = 500 - i;
    gain = 5;
#pragma omp target data map(tofrom : span) map(to : rec.values) map(from : rec.total)
    {
#pragma omp target teams distribute parallel for
        for (int i = 0; i < N; i++)
            span.items[i] *= gain; // the device's gain is still 2
        expect("not_yet_copied", 10, items[10], 10);
#pragma omp target update from(span.items[10 : 5]) to(gain)
        for (int i = 0; i < N; i++)
            expect("part_copied", i, items[i], i >= 10 && i < 15 ? 2 * i : i);
#pragma omp target map(alloc : rec.values, rec.total)
        {
            if (omp_is_initial_device())
                __builtin_trap();
            rec.total = 0;
            for (int i = 0; i < N; i++)
                rec.total += rec.values[i], rec.values[i] = 0, span.items[i] += gain;
            gain = 9;
        }
        rec.before = 3, rec.after = 4;
    }
    expect("gain_before_update", 0, gain, 5);
#pragma omp target update from(gain)
    expect("gain", 0, gain, 9);
    expect("pointer_kept", 0, span.items == items, 1);
    expect("total", 0, rec.total, 500 * N - N * (N - 1) / 2);
    expect("unmapped_members", 0, 10 * rec.before + rec.after, 34);
    for (int i = 0; i < N; i++)
        expect("items", i, items[i], 2 * i + 5), expect("values", i, rec.values[i], 500 - i);
    return expect_status();
}
