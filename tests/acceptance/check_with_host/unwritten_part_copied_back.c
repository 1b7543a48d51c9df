// A stencil writes only the inside of an array; with BUG the array is mapped `from`, so unwritten bytes
// replace the host's boundary values.
enum { N = 256 };
static int in[N], out[N];

int main(void)
{
    out[0] = out[N - 1] = 7;
#ifdef BUG
#pragma omp target teams distribute parallel for map(to : in) map(from : out) // bug: uninitialized
#else
#pragma omp target teams distribute parallel for map(to : in) map(tofrom : out)
#endif
    for (int i = 1; i < N - 1; i++)
        out[i] = in[i - 1] + in[i + 1];
    return out[0] != 7 || out[N - 1] != 7;
}
