/* The part of CUDA's runtime that kernels may call. Their launches run one after another, in the order in
 * which they were made, so streams and events have nothing to do. */
#include "abi/child_launch.h"
#include "cudart/include/heddle/errors.h"
#include "device/cpu/primitives.h"
#include "device/openmp/state.h"

#define ERROR_CODE(name, number, text) cuda##name = (number),
enum error { __HEDDLE_ERRORS(ERROR_CODE) };

enum { TAIL_STREAM = 3, ANY_STREAM = 4, ARGUMENT_ALIGNMENT = 128, ALLOCATION_ALIGNMENT = 16 };

struct dim3 {
    uint32_t x, y, z;
};

static enum error noted(enum error error)
{
    if (error)
        current_task()->last_error = (uint16_t)error;
    return error;
}

enum error cudaPeekAtLastError(void)
{
    return current_task()->last_error;
}

enum error cudaGetLastError(void)
{
    enum error last = cudaPeekAtLastError();
    current_task()->last_error = cudaSuccess;
    return last;
}

#define NAME_CASE(name, number, text) \
    case number:                      \
        return "cuda" #name;
#define TEXT_CASE(name, number, text) \
    case number:                      \
        return text;
#define DESCRIBER(function, cases)         \
    const char *function(enum error error) \
    {                                      \
        switch (error) {                   \
            __HEDDLE_ERRORS(cases)         \
        }                                  \
        return "unrecognized error code";  \
    }

DESCRIBER(cudaGetErrorName, NAME_CASE)
DESCRIBER(cudaGetErrorString, TEXT_CASE)

enum error cudaGetDevice(int *number)
{
    *number = (int)BLOCK_WORD(device_number);
    return cudaSuccess;
}

enum error cudaGetDeviceCount(int *count)
{
    *count = (int)BLOCK_WORD(device_count);
    return cudaSuccess;
}

enum error cudaMalloc(void **pointer, uint64_t bytes)
{
    *pointer = __heddle_allocate(bytes, ALLOCATION_ALIGNMENT);
    return noted(*pointer ? cudaSuccess : cudaErrorMemoryAllocation);
}

enum error cudaFree(void *pointer)
{
    if (pointer)
        __heddle_release(pointer);
    return cudaSuccess;
}

#define MAKER(name)                          \
    enum error name(void **handle, unsigned) \
    {                                        \
        *handle = (void *)ANY_STREAM;        \
        return cudaSuccess;                  \
    }
#define IN_ORDER_ANYWAY(name, ...) \
    enum error name(__VA_ARGS__)   \
    {                              \
        return cudaSuccess;        \
    }

MAKER(cudaStreamCreateWithFlags)
MAKER(cudaEventCreateWithFlags)
IN_ORDER_ANYWAY(cudaStreamDestroy, void *)
IN_ORDER_ANYWAY(cudaEventDestroy, void *)
IN_ORDER_ANYWAY(cudaEventRecord, void *, void *)
IN_ORDER_ANYWAY(cudaEventRecord_ptsz, void *, void *)
IN_ORDER_ANYWAY(cudaStreamWaitEvent, void *, void *, unsigned)
IN_ORDER_ANYWAY(cudaStreamWaitEvent_ptsz, void *, void *, unsigned)

/* clang makes these two of <<<...>>>. The request lies before the arguments. */
void *cudaGetParameterBuffer(uint64_t, uint64_t bytes)
{
    char *memory = __heddle_allocate(ARGUMENT_ALIGNMENT + bytes, ARGUMENT_ALIGNMENT);
    noted(memory ? cudaSuccess : cudaErrorMemoryAllocation);
    return memory ? memory + ARGUMENT_ALIGNMENT : NULL;
}

enum error cudaLaunchDevice(const char *kernel, char *arguments, struct dim3 grid, struct dim3 block,
                            uint32_t shared_bytes, void *stream)
{
    arguments = arguments ? arguments : cudaGetParameterBuffer(0, 0);
    if (!arguments)
        return cudaErrorMemoryAllocation;
    struct heddle_child_launch *child = (struct heddle_child_launch *)(arguments - ARGUMENT_ALIGNMENT);
    *child = (struct heddle_child_launch){kernel,
                                          arguments,
                                          {grid.x, grid.y, grid.z},
                                          {block.x, block.y, block.z},
                                          shared_bytes,
                                          stream == (void *)TAIL_STREAM};
    enum error error = __heddle_launch_child(child);
    __heddle_release(child);
    return noted(error);
}
