extern __constant__ int factor;
__device__ int scale(int x);

static __global__ void fill(int *out)
{
    out[threadIdx.x] = scale((int)threadIdx.x);
}

void fill_with_multiples(int *out, int count, int of)
{
    cudaMemcpyToSymbol(factor, &of, sizeof of);
    fill<<<1, count>>>(out);
}
