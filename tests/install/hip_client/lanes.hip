#include <hip/hip_runtime.h>

static __global__ void count(int *lanes)
{
    if (threadIdx.x < warpSize)
        atomicAdd(lanes, __popcll(__ballot(1)) == warpSize);
}

void count_lanes(int *lanes)
{
    count<<<1, 128>>>(lanes);
}
