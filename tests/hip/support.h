// What the HIP tests share.
#ifndef HEDDLE_TESTS_HIP_SUPPORT_H
#define HEDDLE_TESTS_HIP_SUPPORT_H

#include <hip/hip_runtime.h>

#include "expect.h"

#define succeed(...) expect(#__VA_ARGS__, 0, (__VA_ARGS__), hipSuccess)

template <class Type> Type *managed(size_t count)
{
    Type *memory = nullptr;
    succeed(hipMallocManaged(&memory, count * sizeof(Type)));
    succeed(hipMemset(memory, 0, count * sizeof(Type)));
    return memory;
}

inline void finish()
{
    succeed(hipDeviceSynchronize());
}

#endif
