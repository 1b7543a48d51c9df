// cuBLAS and cuRAND, on numbers whose sums are exact.
#include <cublas_v2.h>
#include <curand_kernel.h>
#include <nvtx3/nvToolsExt.h>

#include "support.h"

#define blas(...) expect(#__VA_ARGS__, 0, __VA_ARGS__, CUBLAS_STATUS_SUCCESS)

enum { M = 5, N = 3, K = 4, STEP = 7, STRIDE = STEP * STEP, COUNT = 2 };

static int element(int i)
{
    return i * i / 5 % 7 - 3;
}

template <class Type> static Type *numbers(int first)
{
    auto *all = managed<Type>((size_t)COUNT * STRIDE);
    for (int i = 0; i < COUNT * STRIDE; i++)
        all[i] = (Type)element(first + i);
    return all;
}

// 2 * transposed A * B - C
template <class Type> static void check_product(const char *name, const Type *c)
{
    finish();
    for (int i = 0; i < COUNT * STRIDE; i++) {
        const int start = i / STRIDE * STRIDE, row = i % STEP, column = i % STRIDE / STEP;
        int want = -element(2 + i);
        for (int k = 0; k < K; k++)
            want += 2 * element(start + row * STEP + k) * element(1 + start + column * STEP + k);
        expect(name, i, (float)c[i], row < M && column < N ? want : element(2 + i));
    }
}

static void test_products(cublasHandle_t handle)
{
    const float two = 2, minus_one = -1;
    auto *a = numbers<float>(0), *b = numbers<float>(1), *c = numbers<float>(2);
    float **lists = managed<float *>(3UL * COUNT);
    for (long i = 0; i < COUNT; i++)
        lists[i] = a + i * STRIDE, lists[2 + i] = b + i * STRIDE, lists[4 + i] = c + i * STRIDE;
    blas(cublasSgemmBatched(handle, CUBLAS_OP_T, CUBLAS_OP_N, M, N, K, &two, lists, STEP, lists + 2, STEP,
                            &minus_one, lists + 4, STEP, COUNT));
    check_product("listed", c);

    auto *halves = numbers<__half>(2);
    blas(cublasGemmStridedBatchedEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, M, N, K, &two, numbers<__half>(0),
                                    CUDA_R_16F, STEP, STRIDE, numbers<__half>(1), CUDA_R_16F, STEP, STRIDE,
                                    &minus_one, halves, CUDA_R_16F, STEP, STRIDE, COUNT, CUBLAS_COMPUTE_32F,
                                    CUBLAS_GEMM_DEFAULT));
    check_product("halves", halves);

    const int factors[] = {2, -1};
    int *sums = numbers<int>(2);
    blas(cublasGemmStridedBatchedEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, M, N, K, &factors[0],
                                    numbers<signed char>(0), CUDA_R_8I, STEP, STRIDE, numbers<signed char>(1),
                                    CUDA_R_8I, STEP, STRIDE, &factors[1], sums, CUDA_R_32I, STEP, STRIDE,
                                    COUNT, CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT));
    check_product("bytes", sums);

    float on_host[STRIDE] = {};
    expect_equal(
        cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, M, N, K, &two, a, M - 1, b, STEP, &two, c, STEP),
        CUBLAS_STATUS_INVALID_VALUE);
    expect_equal(
        cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, M, N, K, &two, on_host, M, b, STEP, &two, c, STEP),
        CUBLAS_STATUS_EXECUTION_FAILED);
}

static void test_matrices(cublasHandle_t handle)
{
    const double one = 1, two = 2;
    auto *a = numbers<double>(0), *b = numbers<double>(1), *sum = numbers<double>(0),
         *scaled = numbers<double>(0), *again = numbers<double>(0);
    blas(cublasDgeam(handle, CUBLAS_OP_N, CUBLAS_OP_T, M, N, &one, sum, STEP, &two, b, STEP, sum, STEP));
    blas(cublasDdgmm(handle, CUBLAS_SIDE_LEFT, M, N, a, STEP, b, 2, scaled, STEP));
    blas(cublasDtrmm(handle, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_T, CUBLAS_DIAG_UNIT, M, N,
                     &two, a, STEP, b, STEP, again, STEP));
    blas(cublasDtrsm(handle, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_T, CUBLAS_DIAG_UNIT, M, N,
                     &one, a, STEP, again, STEP));
    finish();
    for (int i = 0; i < M * N; i++) {
        const int row = i % M, column = i / M, at = column * STEP + row;
        expect("geam", i, sum[at], element(at) + 2 * element(1 + row * STEP + column));
        expect("dgmm", i, scaled[at], element(at) * element(1 + 2 * row));
        expect("trmm and trsm", i, again[at], 2 * element(1 + at));
    }
}

// Each column's greatest entry is off the diagonal, so pivoting exchanges rows. The second matrix is
// singular.
static void test_factors(cublasHandle_t handle, int *pivots)
{
    enum { ORDER = 3, SIZE = ORDER * ORDER };
    const double matrix[SIZE] = {1, 4, 2, 2, 4, 8, 8, 2, 1}, sums[ORDER] = {7, 14, 11};
    auto *all = managed<double>(5 * SIZE);
    auto **lists = managed<double *>(5);
    int *infos = managed<int>(2), info = -1;
    for (int i = 0; i < 5; i++)
        lists[i] = all + i * SIZE;
    for (int i = 0; i < SIZE; i++) {
        lists[0][i] = matrix[i];
        lists[1][i] = i < ORDER ? 1 : 2;
        lists[2][i] = sums[i % ORDER];
    }
    blas(cublasDgetrfBatched(handle, ORDER, lists, ORDER, pivots, infos, 2));
    finish();
    expect("getrf", 0, 10 * infos[0] + infos[1], 2);
    expect("pivots", 0, lists[0][0], pivots ? 4 : 1);
    blas(
        cublasDgetrsBatched(handle, CUBLAS_OP_T, ORDER, 1, lists, ORDER, pivots, lists + 2, ORDER, &info, 1));
    blas(cublasDgetriBatched(handle, ORDER, lists, ORDER, pivots, lists + 3, ORDER, infos, 1));
    finish();
    for (int i = 0; i < SIZE; i++) {
        double product = 0;
        for (int k = 0; k < ORDER; k++)
            product += matrix[k * ORDER + i % ORDER] * lists[3][i / ORDER * ORDER + k];
        expect("getri", i, rint(1e9 * product), i % (ORDER + 1) ? 0 : 1e9);
        expect("getrs", i, rint(1e9 * lists[2][i % ORDER]) + info, 1e9);
    }
}

__global__ void set(float *factor)
{
    *factor = 3;
}

static void test_vectors(cublasHandle_t handle)
{
    const cuComplex pair[] = {{1, 2}, {-3, 4}};
    auto *z = managed<cuComplex>(2);
    cuComplex product;
    int64_t greatest;
    float norm;
    blas(cublasSetVector(2, sizeof *pair, pair, 1, z, 1));
    blas(cublasCdotc(handle, 2, z, 1, z, -1, &product));
    blas(cublasIcamax_64(handle, 2, z, 1, &greatest));
    blas(cublasScnrm2(handle, 1, z + 1, 1, &norm));
    expect_true(product.x == 10 && product.y == 0 && greatest == 2 && norm == 5);

    // A replay reads the factor anew, after the kernel before it.
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    auto *x = numbers<float>(0), *y = numbers<float>(1), *factor = managed<float>(1);
    succeed(cudaStreamCreate(&stream));
    blas(cublasSetStream(handle, stream));
    blas(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
    succeed(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    set<<<1, 1, 0, stream>>>(factor);
    blas(cublasSaxpy(handle, M, factor, x, 2, y, 1));
    succeed(cudaStreamEndCapture(stream, &graph));
    succeed(cudaGraphInstantiate(&executable, graph));
    for (int i = 0; i < 2; i++)
        succeed(cudaGraphLaunch(executable, stream));
    finish();
    for (int i = 0; i < M; i++)
        expect("axpy", i, y[i], element(1 + i) + 6 * element(2 * i));
}

enum { DRAWS = 20000 };

__global__ void draw(unsigned *known, unsigned *skipped)
{
    curandStatePhilox4_32_10_t state;
    curand_init(0, 0, threadIdx.x, &state);
    known[threadIdx.x] = curand(&state);
    curand_init(7, 0, 3, &state);
    skipahead(1500 + threadIdx.x, &state);
    skipped[threadIdx.x] = curand(&state);
}

static void test_random()
{
    // The published answer of Philox4x32-10 for a key and a counter of zeros.
    const unsigned answer[] = {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8};
    auto *known = managed<unsigned>(4), *skipped = managed<unsigned>(4), *words = managed<unsigned>(DRAWS);
    auto *normals = managed<double>(DRAWS);
    curandGenerator_t generator;
    draw<<<1, 4>>>(known, skipped);
    expect_true(!curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT) &&
                !curandSetPseudoRandomGeneratorSeed(generator, 7) &&
                !curandSetGeneratorOffset(generator, 3) && !curandGenerate(generator, words, 101) &&
                !curandGenerate(generator, words + 101, 2000) &&
                !curandGenerateNormalDouble(generator, normals, DRAWS, 5, 2));
    expect_equal(curandGenerateNormalDouble(generator, normals, 3, 0, 1), CURAND_STATUS_LENGTH_NOT_MULTIPLE);
    finish();
    for (int i = 0; i < 4; i++) {
        expect("known", i, known[i], answer[i]);
        expect("the host's sequence", i, words[1500 + i], skipped[i]);
    }
    double mean = 0, variance = 0;
    for (int i = 0; i < DRAWS; i++)
        mean += normals[i] / DRAWS, variance += (normals[i] - 5) * (normals[i] - 5) / DRAWS;
    expect_true(fabs(mean - 5) < 0.06 && fabs(variance - 4) < 0.16);
    expect_equal(curandDestroyGenerator(generator), CURAND_STATUS_SUCCESS);
}

int main()
{
    cublasHandle_t handle;
    nvtxRangePushA("libraries");
    blas(cublasCreate(&handle));
    test_products(handle);
    test_matrices(handle);
    test_factors(handle, managed<int>(6));
    test_factors(handle, nullptr);
    test_vectors(handle);
    blas(cublasDestroy(handle));
    test_random();
    nvtxRangePop();
    return expect_status();
}
