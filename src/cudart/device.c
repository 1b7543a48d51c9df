#include "cudart/device.h"
#include "runtime/checking.h"

struct device devices[HEDDLE_MAX_CPU_DEVICES];
pthread_mutex_t cuda_lock = PTHREAD_MUTEX_INITIALIZER;

const struct preferences first_preferences = {
    .flags = cudaDeviceMapHost,
    .limits = {[cudaLimitStackSize] = 1024,
               [cudaLimitPrintfFifoSize] = 1 << 20,
               [cudaLimitMallocHeapSize] = 8 << 20,
               [cudaLimitDevRuntimeSyncDepth] = 2,
               [cudaLimitDevRuntimePendingLaunchCount] = 2048,
               [cudaLimitMaxL2FetchGranularity] = 64},
};

static void prepare_fork(void)
{
    pthread_mutex_lock(&cuda_lock);
}

static void resume_after_fork(bool is_child)
{
    (void)is_child;
    pthread_mutex_unlock(&cuda_lock);
}

__attribute__((constructor)) static void watch_forks(void)
{
    static const struct fork_handler handler = {prepare_fork, resume_after_fork};
    heddle_watch_forks(FORK_CUDA, &handler);
}

/* Many programs look at no error code, and would go on to print results that no kernel has computed. */
static void open_devices(void)
{
    struct heddle_error error;
    bool has_started = heddle_runtime_start(&error);
    const struct heddle_settings *settings = heddle_settings_get(&(struct heddle_error){0});
    if (!has_started && !(settings && *settings->device))
        heddle_die("%s", error.message);
    if (!has_started || heddle_device_describe(heddle_device_at(0))->kind != HEDDLE_DEVICE_CPU)
        heddle_die(
            "HEDDLE_DEVICE rules out the CPU, but a CUDA program from 'heddle nvcc' runs only there. For a "
            "GPU, NVIDIA's nvcc is the tool: build the program with that, or unset HEDDLE_DEVICE.");
    heddle_check_front_end(HEDDLE_LANGUAGE_CUDA, false);
    for (int number = 0; number < heddle_device_count(); number++) {
        struct device *device = &devices[number];
        device->number = number;
        device->core = heddle_device_at(number);
        device->info = heddle_device_describe(device->core);
        device->preferences = first_preferences;
    }
}

cudaError_t find_device(int number, struct device **device)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_devices);
    REQUIRE(number >= 0 && number < heddle_device_count(), cudaErrorInvalidDevice,
            "there is no device %d. HEDDLE_DEVICES sets how many there are.", number);
    *device = &devices[number];
    return cudaSuccess;
}

cudaError_t require_healthy(struct device *device)
{
    cudaError_t failure = failure_of(device);
    REQUIRE(!failure, failure, "a kernel has failed on device %d.", device->number);
    return cudaSuccess;
}

cudaError_t enter_device(struct device **device)
{
    TRY(find_device(calling_thread.device, device));
    return require_healthy(*device);
}
