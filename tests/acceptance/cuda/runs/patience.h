// Bounds a wait loop on the device to a few seconds, so that a broken wait fails instead of hanging.
#pragma once
#include "../check.h"

static __device__ int gave_up;

struct Patience {
    long long start;
    __device__ Patience()
    {
        start = clock64();
    }
    __device__ bool lasts() const
    {
        if (clock64() - start < 6000000000LL)
            return true;
        atomicExch(&gave_up, 1);
        return false;
    }
};

inline void expect_no_wait_gave_up()
{
    int flag;
    CUDA(cudaMemcpyFromSymbol(&flag, gave_up, sizeof flag));
    expect("a wait gave up", 0, flag, 0);
}
