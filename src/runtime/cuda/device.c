#include "runtime/cuda/device.h"

#include <stdio.h>
#include <stdlib.h>

#include "abi/kernel.h"
#include "base/log.h"
#include "runtime/cuda/code.h"
#include "runtime/cuda/launch.h"
#include "runtime/cuda/memory.h"

enum { KILOHERTZ_PER_MEGAHERTZ = 1000 };

static const struct device_operations operations = {
    .begin_batch = gpu_begin_batch,
    .wait_for_batch = gpu_wait_for_batch,
    .end_batch = gpu_end_batch,
    .copy = gpu_copy,
    .load_code = gpu_load_code,
    .unload_code = gpu_unload_code,
    .launch = gpu_launch,
};

/* Questions to the driver about one GPU. The first failure stays. */
struct survey {
    int handle;
    cuda_result result;
};

static uint32_t ask(struct survey *survey, unsigned attribute)
{
    int value = 0;
    if (survey->result == DRIVER_SUCCESS)
        survey->result = cuda.device_attribute(&value, attribute, survey->handle);
    return (uint32_t)value;
}

static void read_limits(struct gpu *gpu, struct survey *survey)
{
    struct heddle_device_info *info = &gpu->device.info;
    info->workers = ask(survey, DRIVER_MULTIPROCESSOR_COUNT);
    info->max_block_threads = ask(survey, DRIVER_MAX_THREADS_PER_BLOCK);
    for (unsigned axis = 0; axis < 3; axis++) {
        info->max_block[axis] = ask(survey, DRIVER_MAX_BLOCK_DIM_X + axis);
        info->max_grid[axis] = ask(survey, DRIVER_MAX_GRID_DIM_X + axis);
    }
    info->max_shared_bytes = ask(survey, DRIVER_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
    info->reaches_host_memory = ask(survey, DRIVER_PAGEABLE_MEMORY_ACCESS);
    info->clock_megahertz = ask(survey, DRIVER_CLOCK_RATE) / KILOHERTZ_PER_MEGAHERTZ;
    info->cache_bytes = ask(survey, DRIVER_L2_CACHE_SIZE);
    gpu->resident_threads = info->workers * ask(survey, DRIVER_MAX_THREADS_PER_MULTIPROCESSOR);
    gpu->block_registers = ask(survey, DRIVER_MAX_REGISTERS_PER_BLOCK);
}

/* False if Heddle cannot use it. This makes no context, which would take memory on a GPU that may stay idle.
 */
static bool describe(struct gpu *gpu, int ordinal, struct heddle_error *error)
{
    struct survey survey = {0};
    size_t memory_bytes = 0;
    survey.result = cuda.device_at(&survey.handle, ordinal);
    if (survey.result == DRIVER_SUCCESS)
        survey.result = cuda.device_name(gpu->name, sizeof gpu->name - 1, survey.handle);
    if (survey.result == DRIVER_SUCCESS)
        survey.result = cuda.device_memory(&memory_bytes, survey.handle);
    gpu->handle = survey.handle;
    gpu->device.info.memory_bytes = memory_bytes;
    read_limits(gpu, &survey);
    uint32_t architecture = ask(&survey, DRIVER_COMPUTE_CAPABILITY_MAJOR) * 10;
    architecture += ask(&survey, DRIVER_COMPUTE_CAPABILITY_MINOR);
    bool has_one_address_space = ask(&survey, DRIVER_UNIFIED_ADDRESSING);
    snprintf(gpu->isa, sizeof gpu->isa, "sm_%u", architecture);
    if (!cuda_check(survey.result, error, "the NVIDIA driver cannot describe GPU %d", ordinal))
        return false;
    return (architecture >= HEDDLE_GPU_OLDEST_ARCH && has_one_address_space) ||
           heddle_fail(
               error,
               "the %s is %s, and Heddle needs sm_%d or later, with unified addressing. Unset HEDDLE_DEVICE "
               "to run on the CPU.",
               gpu->name, gpu->isa, HEDDLE_GPU_OLDEST_ARCH);
}

static struct gpu *open_gpu(const struct heddle_settings *settings, const char *cache_directory, int ordinal,
                            struct heddle_error *error)
{
    struct gpu *gpu = malloc(sizeof *gpu);
    if (!gpu) {
        heddle_out_of_memory(error);
        return NULL;
    }
    *gpu = (struct gpu){
        .device.operations = &operations,
        .device.info = {.name = gpu->name,
                        .kind = HEDDLE_DEVICE_GPU,
                        .code_form = HEDDLE_CODE_PTX,
                        .has_own_cores = true,
                        .explains = settings->explain,
                        .isa = gpu->isa,
                        .engine = "nvidia",
                        .cache_directory = cache_directory,
                        .warp_size = HEDDLE_WARP_SIZE},
        .rounds_teams = settings->round_teams,
        .lock = PTHREAD_MUTEX_INITIALIZER,
    };
    if (describe(gpu, ordinal, error)) {
        gpu_open_heap(&gpu->device);
        return gpu;
    }
    heddle_log("%s", error->message);
    free(gpu);
    return NULL;
}

int cuda_devices_open(const struct heddle_settings *settings, const char *cache_directory,
                      struct heddle_device **devices, int room, struct heddle_error *error)
{
    int present = 0, count = 0;
    if (!cuda_driver_load(error) ||
        !cuda_check(cuda.count_devices(&present), error, "the NVIDIA driver cannot count the GPUs") ||
        !cuda_check(present ? DRIVER_SUCCESS : DRIVER_NO_DEVICE, error, "the NVIDIA driver has no GPU"))
        return 0;
    for (int ordinal = 0; ordinal < present && count < room; ordinal++) {
        struct gpu *gpu = open_gpu(settings, cache_directory, ordinal, error);
        if (gpu)
            devices[count++] = &gpu->device;
    }
    return count;
}
