// Thrust and hipCUB with wavefronts of 64, and a call of each math library.
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>

#include <hipblas/hipblas.h>
#include <hipcub/hipcub.hpp>
#include <hipfft/hipfft.h>
#include <hiprand/hiprand.h>

#include "support.h"

#if defined(__CUDACC__) || defined(cudaMalloc)
#error "the libraries have left CUDA's macros behind"
#endif

namespace cub = hipcub;

constexpr int THREADS = 128;

struct record {
    int of_block, of_warp, before, total, of_segment, of_eight;
};

__global__ void combine(record *records)
{
    __shared__ hipcub::BlockScan<int, THREADS>::TempStorage block;
    __shared__ hipcub::WarpReduce<int>::TempStorage warp;
    __shared__ hipcub::WarpScan<int>::TempStorage scan;
    __shared__ hipcub::WarpScan<int, 8>::TempStorage eight;
    const int thread = threadIdx.x;
    record &own = records[thread];
    hipcub::BlockScan<int, THREADS>(block).InclusiveSum(thread, own.of_block);
    own.of_warp = hipcub::WarpReduce<int>(warp).Reduce(thread, cub::Max());
    own.of_segment = hipcub::WarpReduce<int>(warp).HeadSegmentedSum(1, thread % 64 == 0 || thread % 64 == 40);
    hipcub::WarpScan<int>(scan).ExclusiveSum(2, own.before, own.total);
    hipcub::WarpScan<int, 8>(eight).InclusiveSum(1, own.of_eight);
}

int main()
{
    record *records = managed<record>(THREADS);
    combine<<<1, THREADS>>>(records);
    finish();
    for (int thread = 0; thread < THREADS; thread++) {
        expect("block", thread, records[thread].of_block, thread * (thread + 1) / 2.0);
        expect("scan", thread, records[thread].before, thread % 64 * 2);
        expect("total", thread, records[thread].total, 128);
        expect("eight", thread, records[thread].of_eight, thread % 8 + 1);
    }
    expect_equal(records[64].of_warp, 127);
    expect_equal(records[64].of_segment, 40);
    expect_equal(records[104].of_segment, 24);

    const int count = 1000;
    float *values = managed<float>(count), sum = 0;
    std::fill_n(values, count, 2);
    expect_equal(thrust::reduce(thrust::hip::par, values, values + count), 2 * count);

    hipblasHandle_t blas;
    expect_equal(hipblasCreate(&blas), HIPBLAS_STATUS_SUCCESS);
    expect_equal(hipblasSdot(blas, count, values, 1, values, 1, &sum), HIPBLAS_STATUS_SUCCESS);
    expect_equal(sum, 4 * count);
    expect_true(strcmp(hipblasStatusToString(HIPBLAS_STATUS_INVALID_VALUE), "HIPBLAS_STATUS_INVALID_VALUE") ==
                0);

    hipfftHandle plan;
    expect_equal(hipfftPlan1d(&plan, 8, HIPFFT_C2C, 1), HIPFFT_SUCCESS);
    expect_equal(hipfftExecC2C(plan, (hipfftComplex *)values, (hipfftComplex *)values, HIPFFT_BACKWARD),
                 HIPFFT_SUCCESS);
    finish();
    expect_equal(values[0], 16);

    hiprandGenerator_t generator;
    expect_equal(hiprandCreateGenerator(&generator, HIPRAND_RNG_PSEUDO_DEFAULT), HIPRAND_STATUS_SUCCESS);
    expect_equal(hiprandGenerateUniform(generator, values, count), HIPRAND_STATUS_SUCCESS);
    finish();
    expect_equal(std::count_if(values, values + count, [](float x) { return x > 0 && x <= 1; }), count);
    return expect_status();
}
