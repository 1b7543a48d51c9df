// The host sets a declare-target parameter; with BUG it is never sent, and the kernel reads the initial 0.
enum { N = 256 };
static int out[N];
int scale;
#pragma omp declare target(scale)

int main(void)
{
    scale = 3;
#ifndef BUG
#pragma omp target update to(scale)
#endif
#pragma omp target teams distribute parallel for map(from : out) // bug: stale-data
    for (int i = 0; i < N; i++)
        out[i] = scale * i;
    return out[N - 1] != 3 * (N - 1);
}
