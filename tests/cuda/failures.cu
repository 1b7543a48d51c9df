// A kernel that fails leaves its code on the device until a reset, and the process goes on.
#undef NDEBUG
#include <cassert>
#include <cooperative_groups.h>

#include "support.h"

enum failure { ASSERTS, TRAPS, STORES_NOWHERE, RECURSES, SYNCS_GRID };

// NOLINTNEXTLINE(clang-diagnostic-infinite-recursion)
__device__ int descend(volatile int *above)
{
    volatile int own[64] = {*above + 1};
    return own[0] < 0 ? 0 : descend(own) + own[1];
}

__global__ void fail(failure how, int *nowhere, int *cell)
{
    assert(how != ASSERTS);
    if (how == TRAPS)
        __trap();
    if (how == SYNCS_GRID)
        cooperative_groups::this_grid().sync();
    *(how == STORES_NOWHERE ? nowhere : cell) = how == RECURSES ? descend(cell) : 1;
}

int main()
{
    const cudaError_t codes[] = {cudaErrorAssert, cudaErrorLaunchFailure, cudaErrorIllegalAddress,
                                 cudaErrorHardwareStackError, cudaErrorLaunchFailure};
    for (const failure how : {ASSERTS, TRAPS, STORES_NOWHERE, RECURSES, SYNCS_GRID}) {
        int *cell = managed<int>(1);
        fail<<<8, 40>>>(how, nullptr, cell);
        expect_code(codes[how], cudaDeviceSynchronize());
        expect_code(codes[how], cudaMemset(cell, 0, 1));
        expect_equal(cudaGetLastError(), codes[how]);
        succeed(cudaDeviceReset());
    }
    return expect_status();
}
