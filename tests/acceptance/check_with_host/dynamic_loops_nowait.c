// Two dynamic loops use the same elements; with BUG the first has nowait, though any thread may get any
// iteration.
enum { N = 256 };
static int a[N], b[N];

int main(void)
{
#pragma omp target parallel num_threads(8) map(from : a, b)
    {
#ifdef BUG
#pragma omp for schedule(dynamic) nowait
#else
#pragma omp for schedule(dynamic)
#endif
        for (int i = 0; i < N; i++)
            a[i] = i; // bug: data-race
#pragma omp for schedule(dynamic)
        for (int i = 0; i < N; i++)
            b[i] = a[i] + 1; // bug: data-race
    }
    return b[N - 1] != N;
}
