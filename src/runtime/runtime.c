/* The list of devices. */
#include "runtime/runtime.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/caller.h"
#include "base/log.h"
#include "base/settings.h"
#include "runtime/cache_directory.h"
#include "runtime/contexts.h"
#include "runtime/cpu/device.h"
#include "runtime/cuda/device.h"
#include "runtime/profile.h"

/* Written once, by find_devices. */
static struct {
    struct heddle_device *devices[HEDDLE_MAX_CPU_DEVICES];
    int device_count;
    struct heddle_error error;
} runtime;

/* The first backtrace loads a library. Later it would do so under our locks, for which a constructor, and so
 * the loader, may be waiting. */
__attribute__((constructor)) static void prepare_backtraces(void)
{
    if (secure_getenv("HEDDLE_CHECK") || secure_getenv("HEDDLE_PROFILE"))
        caller_note(&(struct caller){0});
}

static void number_devices(int count)
{
    for (int number = 0; number < count; number++)
        runtime.devices[number]->number = number;
}

/* Moves the first device that the selector applies to ahead of the others. The error is a clause. */
static bool put_chosen_first(struct heddle_selector *selector, int count)
{
    number_devices(count);
    bool found = false;
    for (int number = 0; number < count && !found; number++) {
        struct heddle_device *device = runtime.devices[number];
        struct heddle_context *context = context_of_device(device);
        struct heddle_ranking *ranking = context ? heddle_rank(context, &selector, 1) : NULL;
        found = ranking && heddle_ranking_best(ranking) == 0;
        if (found) {
            memmove(runtime.devices + 1, runtime.devices, number * sizeof *runtime.devices);
            runtime.devices[0] = device;
        } else if (number == 0) {
            heddle_fail(&runtime.error, "%s",
                        ranking ? heddle_ranking_reason(ranking, 0) : heddle_last_error());
        }
        heddle_ranking_free(ranking);
        heddle_context_free(context);
    }
    return found;
}

/* GPUs are looked for only if the selector rules out the CPU, and then they take its place. */
static int choose_devices(const struct heddle_settings *settings, const char *cache,
                          struct heddle_selector *selector)
{
    if (put_chosen_first(selector, settings->cpu_devices))
        return settings->cpu_devices;
    struct heddle_error on_cpu = runtime.error;
    int count = cuda_devices_open(settings, cache, runtime.devices, HEDDLE_MAX_CPU_DEVICES, &runtime.error);
    if (count > 0 && put_chosen_first(selector, count))
        return count;
    return heddle_fail(&runtime.error, "HEDDLE_DEVICE fits no device. On the CPU, %s. %s%s%s", on_cpu.message,
                       count ? "On the GPU, " : "There is no GPU: ", runtime.error.message, count ? "." : "");
}

static void find_devices(void)
{
    const struct heddle_settings *settings = heddle_settings_get(&runtime.error);
    if (!settings)
        return;
    if (settings->profile)
        profile_start(settings->profile);
    /* A program with a bundle needs none. Any other is told at its first compilation. */
    const char *cache = cache_directory_choose(settings, &runtime.error);
    if (!cache) {
        heddle_log("%s", runtime.error.message);
        cache = "";
    }
    if (!cpu_devices_open(settings, cache, runtime.devices, &runtime.error))
        return;
    struct heddle_selector *selector = *settings->device ? heddle_selector_parse(settings->device) : NULL;
    if (*settings->device && !selector) {
        heddle_fail(&runtime.error,
                    "HEDDLE_DEVICE is not cpu, gpu or a selector such as device={kind(gpu)}: %s",
                    heddle_last_error());
        return;
    }
    runtime.device_count = selector ? choose_devices(settings, cache, selector) : settings->cpu_devices;
    heddle_selector_free(selector);
    number_devices(runtime.device_count);
}

bool heddle_runtime_start(struct heddle_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_devices);
    if (runtime.device_count == 0)
        *error = runtime.error;
    return runtime.device_count > 0;
}

void heddle_watch_forks(enum fork_rank rank, const struct fork_handler *handler)
{
    forks_watch(rank, handler);
}

int heddle_device_count(void)
{
    return runtime.device_count;
}

struct heddle_device *heddle_device_at(int number)
{
    return number >= 0 && number < runtime.device_count ? runtime.devices[number] : NULL;
}

const struct heddle_device_info *heddle_device_describe(const struct heddle_device *device)
{
    return &device->info;
}
