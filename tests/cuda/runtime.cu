// The runtime's answers, on two devices. It is built for both kinds of default stream.
#include <atomic>
#include <thread>

#include "support.h"

__device__ int variable[4] = {1, 2, 3, 4};

__global__ void add(int *cell, int amount)
{
    *cell = *cell * 10 + amount;
}

__global__ void __launch_bounds__(64) bounded()
{
    __shared__ volatile int cells[4096];
    cells[threadIdx.x] = 1;
}

static void test_launches()
{
    const auto last = [] { return cudaPeekAtLastError(); };
    expect_code(cudaErrorInvalidConfiguration, (bounded<<<0, 1>>>(), last()));
    expect_code(cudaErrorInvalidConfiguration, (bounded<<<1, dim3(1, 1, 65)>>>(), last()));
    expect_code(cudaErrorInvalidValue, (bounded<<<1, 65>>>(), last()));
    expect_code(cudaErrorInvalidValue, (bounded<<<1, 64, 32769>>>(), last()));
    succeed(cudaFuncSetAttribute(bounded, cudaFuncAttributeMaxDynamicSharedMemorySize, 100000));
    succeed(bounded<<<1, 64, 100000>>>(), last());
    expect_code(cudaErrorCooperativeLaunchTooLarge,
                cudaLaunchCooperativeKernel(bounded, 1 << 20, 64, nullptr));
    expect_code(cudaErrorInvalidDeviceFunction, cudaLaunchKernel(test_launches, 1, 1, nullptr));

    int blocks = 0, threads = 0, *cell = managed<int>(1);
    succeed(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, bounded, 64, 100000));
    expect_equal(blocks, 1);
    succeed(cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, bounded));
    expect_equal(threads, 64);
    const cudaLaunchConfig_t one = {1, 1, 0, nullptr, nullptr, 0};
    succeed(cudaLaunchKernelEx(&one, add, cell, 7.5));
    finish();
    expect_equal(*cell, 7);
}

static void test_memory()
{
    char *device = nullptr, *pinned = nullptr, *other = nullptr, host[64] = {};
    succeed(cudaMalloc(&device, 32));
    succeed(cudaMallocHost(&pinned, 32));
    expect_code(cudaErrorMemoryAllocation, cudaMalloc(&other, size_t(1) << 60));
    expect_code(cudaErrorInvalidValue, cudaMemcpy(device, host, 33, cudaMemcpyHostToDevice));
    expect_code(cudaErrorInvalidValue, cudaMemcpy(host, device, 8, cudaMemcpyHostToDevice));
    expect_code(cudaErrorInvalidPitchValue, cudaMemcpy2D(device, 4, host, 8, 8, 2, cudaMemcpyDefault));
    expect_code(cudaErrorInvalidSymbol, cudaMemcpyToSymbol(host, host, 4));
    expect_code(cudaErrorInvalidValue, cudaMemcpyToSymbol(variable, host, 8, 12));
    expect_code(cudaErrorInvalidValue, cudaFree(pinned));
    expect_code(cudaErrorInvalidValue, cudaFree(device + 1));
    succeed(cudaHostRegister(host, sizeof host, 0));
    expect_code(cudaErrorHostMemoryAlreadyRegistered, cudaHostRegister(host + 8, 8, 0));

    const auto type_of = [](const void *pointer) {
        cudaPointerAttributes attributes = {};
        succeed(cudaPointerGetAttributes(&attributes, pointer));
        return attributes.type;
    };
    expect_equal(type_of(device + 31), cudaMemoryTypeDevice);
    expect_equal(type_of(host + 9), cudaMemoryTypeHost);
    succeed(cudaHostUnregister(host));
    succeed(cudaFree(device));
    succeed(cudaFreeHost(pinned));
    expect_equal(type_of(host), cudaMemoryTypeUnregistered);
    expect_code(cudaErrorInvalidValue, cudaFree(device));
}

static std::atomic<bool> is_released;

static void hold(void *)
{
    while (!is_released)
        std::this_thread::yield();
}

static void test_streams()
{
    cudaStream_t held = nullptr, apart = nullptr;
    cudaEvent_t before = nullptr, after = nullptr;
    int *cells = managed<int>(2), *pooled = nullptr, value = 5;
    float milliseconds = 0;
    succeed(cudaStreamCreate(&held));
    succeed(cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking));
    succeed(cudaEventCreate(&before));
    succeed(cudaEventCreate(&after));
    succeed(cudaEventRecord(before, held));
    succeed(cudaLaunchHostFunc(held, hold, nullptr));
    succeed(cudaMallocAsync(&pooled, sizeof value, held));
    succeed(cudaMemcpyAsync(pooled, &value, sizeof value, cudaMemcpyHostToDevice, held));
    value = 6;
    succeed(cudaMemcpyAsync(cells, pooled, sizeof value, cudaMemcpyDefault, held));
    succeed(cudaFreeAsync(pooled, held));
    succeed(cudaEventRecord(after, held));
    succeed(cudaStreamDestroy(held));
    expect_code(cudaErrorInvalidResourceHandle, cudaStreamQuery(held));

    add<<<1, 1, 0, apart>>>(cells + 1, 1);
    succeed(cudaStreamSynchronize(apart));
    add<<<1, 1>>>(cells, 2);
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
    succeed(cudaStreamSynchronize(nullptr));
    const int wanted = 53;
#else
    expect_equal(cudaStreamQuery(nullptr), cudaErrorNotReady);
    succeed(cudaEventRecord(after));
    const int wanted = 523;
#endif
    succeed(cudaStreamWaitEvent(apart, after));
    add<<<1, 1, 0, apart>>>(cells, 3);
    expect_equal(cudaEventElapsedTime(&milliseconds, before, after), cudaErrorNotReady);
    succeed(cudaEventQuery(before));
    is_released = true;
    finish();
    expect_equal(cells[0], wanted);
    expect_equal(cells[1], 1);
    succeed(cudaEventElapsedTime(&milliseconds, before, after));
    expect_true(milliseconds > 0);
}

static void test_threads()
{
    enum { COUNT = 4, LAUNCHES = 5000 };
    int *cells = managed<int>(COUNT);
    std::thread threads[COUNT];
    for (int t = 0; t < COUNT; t++)
        threads[t] = std::thread([=] {
            for (int i = 0; i < LAUNCHES; i++) {
                cudaMemsetAsync(cells + t, 0, sizeof *cells, cudaStreamPerThread);
                add<<<1, 1, 0, cudaStreamPerThread>>>(cells + t, i + t);
            }
        });
    for (std::thread &thread : threads)
        thread.join();
    finish();
    for (int t = 0; t < COUNT; t++)
        expect("cell", t, cells[t], LAUNCHES - 1 + t);
}

static void test_devices()
{
    int count = 0, value = 9, *addresses[2] = {};
    succeed(cudaGetDeviceCount(&count));
    expect_equal(count, 2);
    expect_code(cudaErrorInvalidDevice, cudaSetDevice(2));
    succeed(cudaMemcpyToSymbol(variable, &value, sizeof value));
    for (int number = 0; number < 2; number++) {
        succeed(cudaSetDevice(number));
        succeed(cudaGetSymbolAddress((void **)&addresses[number], variable));
    }
    succeed(cudaMemcpyPeer(addresses[1] + 1, 1, addresses[0], 0, sizeof value));
    int copy[4] = {};
    succeed(cudaMemcpyFromSymbol(copy, variable, sizeof copy));
    expect_equal(10 * copy[0] + copy[1], 19);
    succeed(cudaDeviceEnablePeerAccess(0, 0));
    expect_code(cudaErrorPeerAccessAlreadyEnabled, cudaDeviceEnablePeerAccess(0, 0));
    succeed(cudaDeviceReset());
    succeed(cudaMemcpyFromSymbol(copy, variable, sizeof copy));
    expect_equal(copy[1], 2);
}

int main()
{
    test_launches();
    test_memory();
    test_streams();
    test_threads();
    test_devices();
    return expect_status();
}
