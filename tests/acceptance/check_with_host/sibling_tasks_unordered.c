// Two tasks of a team write and read one variable; with BUG the reader has no dependence.
int main(void)
{
    int x = 0, y = 0;
#pragma omp target parallel num_threads(4) map(tofrom : x, y)
#pragma omp single
    {
#pragma omp task depend(out : x)
        x = 41; // bug: data-race
#ifdef BUG
#pragma omp task
#else
#pragma omp task depend(in : x)
#endif
        y = x + 1; // bug: data-race
    }
    return y != 42;
}
