// Many threads reach a static local at once. C++ initializes it exactly once, and makes the others wait.
#include <stdio.h>

#pragma omp declare target
int made;
namespace
{
int next_id()
{
    return __atomic_add_fetch(&made, 1, __ATOMIC_RELAXED);
}
int id()
{
    static const int value = next_id();
    return value;
}
} // namespace
#pragma omp end declare target

int main()
{
    int out[256];
#pragma omp target teams distribute parallel for map(from : out)
    for (int i = 0; i < 256; i++)
        out[i] = id();
#pragma omp target update from(made)
    for (int i = 0; i < 256; i++)
        if (out[i] != 1 || made != 1)
            return printf("out[%d] = %d after %d initializations, want 1 and 1\n", i, out[i], made), 1;
}
