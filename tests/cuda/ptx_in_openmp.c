/* Inline PTX in OpenMP's kernels, with a carry that goes from one statement to the next. */
#include "expect.h"

enum { COUNT = 300 };

int main(void)
{
    unsigned out[COUNT];
#pragma omp target teams distribute parallel for map(from : out)
    for (unsigned i = 0; i < COUNT; i++) {
        unsigned low = i, high = 0;
#ifdef __NVPTX__
        __asm__ volatile("add.cc.u32 %0, %0, -200;" : "+r"(low));
        __asm__ volatile("{ .reg .u32 t; addc.u32 t, 0, 0; bfi.b32 %0, %1, t, 4, 4; }" : "=r"(high) : "r"(i));
#endif
        out[i] = low + high;
    }
    for (unsigned i = 0; i < COUNT; i++)
        expect("out", i, out[i], i - 200 + (i >= 200) + i % 16 * 16);
    return expect_status();
}
