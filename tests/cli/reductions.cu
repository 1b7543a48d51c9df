// Three forms of reduction in one block of 256, and atomics. Each comment names a line for tuning.sh.
#include <nvtx3/nvToolsExt.h>

enum { N = 256 };
__managed__ int sums[4];

template <int form> __global__ void reduce()
{
    __shared__ int v[N];
    const unsigned t = threadIdx.x;
    v[t] = 1;
    for (unsigned s = 1; s < N; s *= 2) {
        const unsigned i = 2 * s * t, half = N / 2 / s;
        __syncthreads();
        if (form == 0 && t % (2 * s) == 0)
            v[t] += v[t + s]; // divergent </table><script>document.title = "ran"</script> &amp;
        if (form == 1 && i < N)
            v[i] += v[i + s]; // strided
        if (form == 2 && t < half)
            v[t] += v[t + half]; // sequential
    }
    if (t == 0)
        sums[form] = v[0];
    atomicAdd(&sums[3], 1); // atomic
}

int main()
{
    const nvtxRangeId_t whole = nvtxRangeStartW(L"whole");
    nvtxRangePushA("<b>first</b>");
    reduce<0><<<1, N>>>();
    nvtxRangePop();
    reduce<1><<<1, N>>>();
    reduce<2><<<1, N>>>();
    cudaDeviceSynchronize();
    nvtxRangeEnd(whole);
    return sums[0] != N || sums[1] != N || sums[2] != N || sums[3] != 3 * N;
}
