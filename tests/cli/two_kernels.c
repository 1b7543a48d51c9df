/* Given an argument, the second kernel traps. */
static int twice(int x)
{
    return 2 * x;
}

int main(int argc, char **argv)
{
    (void)argv;
    int first = 3, second = 4;
#pragma omp target map(first)
    first = twice(first);
#pragma omp target map(second)
    {
        if (argc > 1)
            __builtin_trap();
        second *= second;
    }
    return first != 6 || second != 16;
}
