// What the CUDA tests share.
#ifndef HEDDLE_TESTS_CUDA_SUPPORT_H
#define HEDDLE_TESTS_CUDA_SUPPORT_H

#include "expect.h"

// The call gives that code, and leaves it as the last error.
#define expect_code(code, ...)                        \
    do {                                              \
        expect(#__VA_ARGS__, 0, (__VA_ARGS__), code); \
        expect_equal(cudaGetLastError(), code);       \
    } while (0)
#define succeed(...) expect_code(cudaSuccess, __VA_ARGS__)

template <class Type> Type *managed(size_t count)
{
    Type *memory = nullptr;
    succeed(cudaMallocManaged(&memory, count * sizeof(Type)));
    succeed(cudaMemset(memory, 0, count * sizeof(Type)));
    return memory;
}

inline void finish()
{
    succeed(cudaDeviceSynchronize());
}

#endif
