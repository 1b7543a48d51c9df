// Counts the even numbers below 256. It is right with wavefronts of 32, and loses half of them with 64.
#include <hip/hip_runtime.h>

__global__ void count_even(int *count)
{
    const unsigned votes = __ballot(threadIdx.x % 2 == 0);
    if (threadIdx.x % warpSize == 0)
        atomicAdd(count, __popc(votes));
}

int main()
{
    int *count = nullptr;
    if (hipMallocManaged(&count, sizeof *count) != hipSuccess)
        return 2;
    *count = 0;
    count_even<<<1, 256>>>(count);
    if (hipDeviceSynchronize() != hipSuccess)
        return 2;
    printf("%d of 256 are even\n", *count);
    return *count != 128;
}
