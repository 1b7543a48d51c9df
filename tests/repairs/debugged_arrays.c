// Arrays of variable length in device code that is built for the debugger.
#include "expect.h"

static long sum_of_squares(int count)
{
    long squares[count];
    for (int i = 0; i < count; i++)
        squares[i] = (long)i * i;
    long sum = 0;
    for (const long *square = squares; square < squares + count; square++)
        sum += *square;
    return sum;
}

int main(void)
{
    long sums[8];
#pragma omp target parallel for map(from : sums)
    for (int k = 0; k < 8; k++)
        sums[k] = sum_of_squares(k + 1);
    for (int k = 0; k < 8; k++)
        expect("sums", k, sums[k], k * (k + 1) * (2 * k + 1) / 6);
    return expect_status();
}
