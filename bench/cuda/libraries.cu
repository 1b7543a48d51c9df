// Races CUDA's libraries against what a program for the host would use, and checks that they agree.
#include <algorithm>
#include <cblas.h>
#include <chrono>
#include <cub/device/device_scan.cuh>
#include <cublas_v2.h>
#include <numeric>
#include <thrust/device_vector.h>
#include <thrust/sort.h>

enum { COUNT = 1 << 24, SIDE = 2048, ROUNDS = 5 };

template <class Work> static double milliseconds(Work work)
{
    cudaDeviceSynchronize();
    const auto start = std::chrono::steady_clock::now();
    work();
    cudaDeviceSynchronize();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

// The two take turns, and each counts with its best time.
template <class Type, class Ours, class Theirs>
static void race(const char *name, Ours ours, const thrust::device_vector<Type> &got, const char *peer,
                 Theirs theirs, const std::vector<Type> &want)
{
    double own = INFINITY, other = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        own = std::min(own, milliseconds(ours));
        other = std::min(other, milliseconds(theirs));
    }
    std::vector<Type> fetched(got.size());
    thrust::copy(got.begin(), got.end(), fetched.begin());
    if (fetched != want) {
        fprintf(stderr, "%s and %s disagree\n", name, peer);
        exit(1);
    }
    printf("%-16s %8.1f ms   %-18s %8.1f ms   ratio %.2f\n", name, own, peer, other, own / other);
}

int main()
{
    std::vector<unsigned> keys(COUNT), result(COUNT);
    unsigned state = 1;
    std::generate(keys.begin(), keys.end(), [&] { return state = state * 1664525 + 1013904223; });
    thrust::device_vector<unsigned> in(keys), out(COUNT);
    race(
        "thrust::sort", [&] { out = in, thrust::sort(out.begin(), out.end()); }, out, "std::sort",
        [&] { result = keys, std::sort(result.begin(), result.end()); }, result);

    size_t bytes = 0;
    auto scan = [&](void *scratch) {
        cub::DeviceScan::InclusiveSum(scratch, bytes, in.data().get(), out.data().get(), COUNT);
    };
    scan(nullptr);
    thrust::device_vector<char> scratch(bytes);
    race(
        "cub::DeviceScan", [&] { scan(scratch.data().get()); }, out, "std::partial_sum",
        [&] { std::partial_sum(keys.begin(), keys.end(), result.begin()); }, result);

    std::vector<float> matrix(SIDE * SIDE), square(SIDE * SIDE);
    std::transform(keys.begin(), keys.begin() + SIDE * SIDE, matrix.begin(),
                   [](unsigned key) { return key >> 29; });
    thrust::device_vector<float> a(matrix), c(SIDE * SIDE);
    const float one = 1, zero = 0, *left = a.data().get();
    cublasHandle_t handle;
    cublasCreate(&handle);
    race(
        "cublasSgemm",
        [&] {
            cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, SIDE, SIDE, SIDE, &one, left, SIDE, left, SIDE,
                        &zero, c.data().get(), SIDE);
        },
        c, "cblas_sgemm",
        [&] {
            cblas_sgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, SIDE, SIDE, SIDE, 1, matrix.data(), SIDE,
                        matrix.data(), SIDE, 0, square.data(), SIDE);
        },
        square);
    return cublasDestroy(handle);
}
