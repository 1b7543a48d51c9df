// The host edits an array that is on the device, and a deferred kernel reads it; with BUG no update follows
// the edit.
enum { N = 256 };
static int in[N], out[N];

int main(void)
{
#pragma omp target data map(to : in)
    {
        for (int i = 0; i < N; i++)
            in[i] = i;
#ifndef BUG
#pragma omp target update to(in)
#endif
#pragma omp target teams distribute parallel for map(from : out) nowait // bug: stale-data
        for (int i = 0; i < N; i++)
            out[i] = in[i];
#pragma omp taskwait
    }
    return out[N - 1] != N - 1;
}
