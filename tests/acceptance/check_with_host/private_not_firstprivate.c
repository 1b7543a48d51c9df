// A loop scales by a factor that each thread copies; with BUG the clause is `private`, so the copy has no
// value.
enum { N = 256 };
static int out[N];

int main(int argc, char **argv)
{
    (void)argv;
    int factor = argc + 2;
#ifdef BUG
#pragma omp target teams distribute parallel for private(factor) map(from : out)
#else
#pragma omp target teams distribute parallel for firstprivate(factor) map(from : out)
#endif
    for (int i = 0; i < N; i++)
        out[i] = factor * i; // bug: uninitialized
    return out[N - 1] != 3 * (N - 1);
}
