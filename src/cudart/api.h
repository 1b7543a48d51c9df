/* What every function of CUDA's runtime needs: the calling thread's state, and a way to refuse. */
#ifndef HEDDLE_CUDART_API_H
#define HEDDLE_CUDART_API_H

#include <pthread.h>

#include "cudart/include/cuda_runtime_api.h"
#include "runtime/runtime.h"

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

struct calling_thread {
    cudaError_t last_error;
    int device;
    bool has_own_default_stream; /* for this call */
    bool is_in_host_function;
    enum cudaStreamCaptureMode capture_mode;
};

extern _Thread_local struct calling_thread calling_thread;

/* Guards all objects of this library. Nothing waits, compiles or loads under it. */
extern pthread_mutex_t cuda_lock;

#define UNDER_LOCK(statement)             \
    do {                                  \
        pthread_mutex_lock(&cuda_lock);   \
        statement;                        \
        pthread_mutex_unlock(&cuda_lock); \
    } while (0)

/* Makes the code the thread's last error, and logs the reason. */
void note_error(cudaError_t code, const char *function, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* For memory that a call could not do without halfway. It ends the process if there is none. */
__attribute__((returns_nonnull)) void *required(void *memory);

#define REFUSAL(code, ...) (note_error(code, __func__, __VA_ARGS__), code)
#define REQUIRE(condition, code, ...)          \
    do {                                       \
        if (!(condition))                      \
            return REFUSAL(code, __VA_ARGS__); \
    } while (0)
#define REQUIRE_POINTER(pointer) REQUIRE(pointer, cudaErrorInvalidValue, #pointer " is null.")
#define REQUIRE_FLAGS(flags, known) \
    REQUIRE(!((flags) & ~(unsigned)(known)), cudaErrorInvalidValue, "the flags %#x are not known.", flags)
#define REQUIRE_MEMORY(pointer) REQUIRE(pointer, cudaErrorMemoryAllocation, "the host has run out of memory.")
#define TRY(call)                     \
    do {                              \
        cudaError_t outcome = (call); \
        if (outcome)                  \
            return outcome;           \
    } while (0)

#endif
