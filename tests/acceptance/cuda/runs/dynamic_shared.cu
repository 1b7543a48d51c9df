// A bitonic sort in dynamic shared memory, under launch bounds, up to 64 KiB (which needs the opt-in
// attribute). Every extern __shared__ array names the same memory, apart from the static arrays.
#include "../check.h"
#include <algorithm>

__device__ void order(int i, int j, bool ascending)
{
    extern __shared__ u64 same_keys[];
    u64 a = same_keys[i], b = same_keys[j];
    if ((a > b) == ascending)
        same_keys[i] = b, same_keys[j] = a;
}

__global__ void __launch_bounds__(256, 2) sort(u64 *data, int n, int *guards)
{
    extern __shared__ u64 keys[];
    __shared__ int guard[3];
    if (threadIdx.x < 3)
        guard[threadIdx.x] = 40 + threadIdx.x;
    data += blockIdx.x * n;
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        keys[i] = data[i];
    __syncthreads();
    for (int run = 2; run <= n; run *= 2)
        for (int gap = run / 2; gap; gap /= 2) {
            for (int i = threadIdx.x; i < n; i += blockDim.x)
                if (!(i & gap))
                    order(i, i | gap, !(i & run));
            __syncthreads();
        }
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        data[i] = keys[i];
    if (threadIdx.x < 3)
        guards[blockIdx.x * 3 + threadIdx.x] = guard[2 - threadIdx.x];
}

int main()
{
    CUDA(cudaFuncSetAttribute(sort, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536));
    for (int n = 32; n <= 8192; n *= 16) {
        auto keys = numbers<u64>(2 * n, 1000000, n);
        u64 *d_keys = to_device(keys);
        int *guards = device_zeros<int>(6);
        sort<<<2, n == 32 ? 48 : 256, n * sizeof(u64)>>>(d_keys, n, guards);
        std::sort(keys.begin(), keys.begin() + n);
        std::sort(keys.begin() + n, keys.end());
        expect_all("keys", to_host(d_keys, 2 * n), keys);
        expect_all("guards", to_host(guards, 6), {42, 41, 40, 42, 41, 40});
    }
    return bad != 0;
}
