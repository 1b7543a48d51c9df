/* A kernel's PTX, and what the driver makes of it. */
#ifndef HEDDLE_RUNTIME_CUDA_CODE_H
#define HEDDLE_RUNTIME_CUDA_CODE_H

#include "runtime/cuda/gpu.h"

struct build {
    cuda_module module;
    cuda_function function;
    uint32_t max_threads;       /* that its registers allow in a block */
    uint64_t max_dynamic_bytes; /* of shared memory */
};

struct gpu_code {
    struct device_code code;
    const struct heddle_kernel_info *kernel;
    char *ptx; /* null for destructors that came too late to run */
    char *entry;
    uint64_t extra_threads, shared_bytes, needs; /* as abi/gpu.h describes them */
    struct build usual;
    pthread_mutex_t lock;
    struct build lean; /* under the lock; made when a block is first too large for the usual one */
};

struct device_code *gpu_load_code(struct heddle_device *device, struct module_code *module,
                                  const struct heddle_kernel_info *kernel,
                                  const struct specialization *specialization, struct heddle_error *error);
void gpu_unload_code(struct heddle_device *device, struct device_code *loaded);

/* For an entered GPU. */
const struct build *build_for_block(const struct gpu *gpu, struct gpu_code *code, uint32_t threads,
                                    struct heddle_error *error);

#endif
