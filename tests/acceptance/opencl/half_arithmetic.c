// Adds and multiplies in half, as cl_khr_fp16 allows. Every sum rounds to 11 bits, to even: past 2048 only
// even numbers are left.
#include "harness.h"

static const char source[] = SOURCE(kernel void run(global float *out) {
    int i = get_global_id(0);
    half sum = (half)2048 + (half)i;
    half4 scaled = fmax((half4)(sum), (half4)(0)) * (half4)(1, 0.5h, 0.25h, 2);
    out[i] = scaled.y;
});

enum { N = 64 };
static float out[N];

int main(void)
{
    build("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n", source, "");
    pass_buffer(out, sizeof out);
    launch(1, NULL, SIZES(N), NULL);
    for (int i = 0; i < N; i++)
        expect("out", i, out[i], (2048 + (i % 4 == 1 ? i - 1 : i % 4 == 3 ? i + 1 : i)) / 2);
    return bad != 0;
}
