// What HIP has beyond CUDA, and that it has none of CUDA's names.
#include <hip/hip_bf16.h>
#include <hip/hip_bfloat16.h>
#include <hip/hip_complex.h>
#include <hip/hip_fp8.h>

#include "support.h"

#if defined(__CUDACC__) || defined(__CUDA_ARCH__) || defined(__NVCC__) || defined(CUDART_VERSION) || \
    !defined(__HIPCC__)
#error "CUDA shows through"
#endif

// Portable programs do both of these.
#define cudaStreamNonBlocking hipStreamNonBlocking
static int cudaMalloc = 3;

__constant__ float scale;

// It wins over HIP's.
__host__ __device__ inline int2 operator+(int2 a, int2)
{
    return a;
}

template <class Vector, int Extra> __global__ void combine(Vector *vectors, float *least, unsigned *words)
{
    HIP_DYNAMIC_SHARED(float, staged)
    staged[15000 + hipThreadIdx_x] = scale * hipThreadIdx_x;
    Vector &own = vectors[hipThreadIdx_x];
    own += Vector(1, 2, 3, 4) * staged[15000 + hipThreadIdx_x] + Extra;
    own = -own / Vector(2);
    atomicMin(least, own.w);
    unsafeAtomicAdd(least + 1, 1);
    words[0] = __builtin_amdgcn_perm(0x80706050, 0x40302010, 0x0b0c0700);
    words[1] = __builtin_amdgcn_sdot4(0x01ff02fe, 0x05040302, 100, false);
    words[2] = __bitextract_u32(0xabcd, 4, 8);
}

int main()
{
    hipStream_t stream;
    succeed(hipStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    const float three = (float)cudaMalloc;
    succeed(hipMemcpyToSymbol(HIP_SYMBOL(scale), &three, sizeof three));
    float4 *vectors = managed<float4>(4);
    float *least;
    succeed(hipHostMalloc(&least, 2 * sizeof *least, hipHostMallocCoherent));
    least[0] = least[1] = 0;
    unsigned *words = managed<unsigned>(8);
    succeed(hipMemsetD32(words, 0x01020304, 8));
    // More shared memory than CUDA gives unasked.
    hipLaunchKernelGGL(HIP_KERNEL_NAME(combine<float4, 10>), 1, 4, 64 << 10, stream, vectors, least, words);
    succeed(hipGetLastError());
    float4 last;
    succeed(hipMemcpyWithStream(&last, vectors + 3, sizeof last, hipMemcpyDeviceToHost, stream));
    expect_equal(last == make_float4(-9.5, -14, -18.5, -23), true);
    expect_equal(least[0], -23);
    expect_equal(least[1], 4);
    expect_equal(words[0], 0xff008010);
    expect_equal(words[1], 103);
    expect_equal(words[2], 0xbc);
    expect_equal(words[7], 0x01020304);
    succeed(hipFree(least));

    expect_equal((int2(1, 2) + int2(5, 5)).y, 2);
    expect_equal((HIP_vector_type<unsigned, 3>(1, 2, 3) << 2)[2], 12);
    expect_equal(hipCimagf(hipCmulf(make_hipComplex(1, 2), make_hipComplex(3, 4))), 10);
    expect_equal((float)(hip_bfloat16(1.5F) * hip_bfloat16(3)), 4.5);
    expect_equal((float)__hip_bfloat16(257.0F), 256);
    expect_equal((float)__hip_fp8_e4m3(1000), 448);
    expect_equal((float)__hip_fp8_e4m3_fnuz(1000), 240);
    expect_equal(__hip_fp8_e4m3_fnuz(1.0F).__x, 0x40);
    expect_equal(__hip_fp8_e5m2_fnuz(-0.0F).__x, 0);

    void *too_much;
    expect_equal(hipMalloc(&too_much, (size_t)1 << 60), hipErrorMemoryAllocation);
    expect_true(strcmp(hipGetErrorName(hipGetLastError()), "hipErrorOutOfMemory") == 0);
    return expect_status();
}
