// One deferred kernel fills an array and another reads it; with BUG no dependence orders them.
enum { N = 256 };
static int a[N], b[N];
#ifdef BUG
#define AFTER_FILL
#else
#define AFTER_FILL depend(in : a)
#endif

int main(void)
{
#pragma omp target data map(to : a) map(from : b)
    {
#pragma omp target teams distribute parallel for nowait depend(out : a)
        for (int i = 0; i < N; i++)
            a[i] = i;
#pragma omp target teams distribute parallel for nowait AFTER_FILL
        for (int i = 0; i < N; i++)
            b[i] = a[N - 1 - i]; // bug: data-race
#pragma omp taskwait
    }
    return b[0] != N - 1;
}
