/* A device, with what CUDA calls its primary context. */
#ifndef HEDDLE_CUDART_DEVICE_H
#define HEDDLE_CUDART_DEVICE_H

#include <stdatomic.h>

#include "base/bounds.h"
#include "base/settings.h"
#include "cudart/api.h"

/* What the device says of itself where a CPU has no number of its own: those of compute capability 8.0. */
enum {
    CAPABILITY = 80,
    THREADS_PER_PROCESSOR = 2048,
    BLOCKS_PER_PROCESSOR = 32,
    REGISTERS_PER_PROCESSOR = 65536,
    USUAL_SHARED_BYTES = 48 << 10, /* more takes cudaFuncSetAttribute */
    HIP_SHARED_BYTES = 64 << 10,
    PITCH_ALIGNMENT = 512,
    LIMIT_COUNT = cudaLimitPersistingL2CacheSize + 1,
};

struct device {
    /* These never change once the runtime has started. */
    struct heddle_device *core;
    const struct heddle_device_info *info;
    int number;

    /* That of a kernel. It is sticky: until a reset, all calls return it and no command runs. */
    _Atomic cudaError_t failure;
    _Atomic uint32_t peers; /* a bit for each device whose memory its kernels may use */
    atomic_bool uses_foreign_pools;

    /* The device only remembers these. They are under the lock. */
    struct preferences {
        unsigned flags;
        size_t limits[LIMIT_COUNT];
        enum cudaFuncCache cache;
    } preferences;
};

extern struct device devices[HEDDLE_MAX_CPU_DEVICES];
extern const struct preferences first_preferences;

static inline cudaError_t failure_of(struct device *device)
{
    return atomic_load_explicit(&device->failure, memory_order_acquire);
}

/* Starts the runtime if need be. */
cudaError_t find_device(int number, struct device **device);
/* Returns its failure, if any. */
cudaError_t require_healthy(struct device *device);
/* Both, for the calling thread's device. */
cudaError_t enter_device(struct device **device);

#endif
