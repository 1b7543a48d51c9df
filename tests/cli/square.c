/* Valid as C and as C++. It gives -1 unless the region ran on a device. */
#include <omp.h>

int square_on_device(int x)
{
#pragma omp target map(x)
    x = omp_is_initial_device() ? -1 : x * x;
    return x;
}
