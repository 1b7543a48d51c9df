#include "runtime/cpu/device.h"

#include <heddle/parallel.h>
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#include "abi/kernel.h"
#include "base/log.h"
#include "base/machine.h"
#include "check/check.h"
#include "runtime/cpu/checked_memory.h"
#include "runtime/cpu/code.h"
#include "runtime/cpu/memory.h"

enum { MAX_BLOCK_DEPTH = 64, MAX_SHARED_BYTES = 227 * 1024 };

static bool copy(struct heddle_device *device, void *destination, const void *source, size_t bytes,
                 struct heddle_error *error)
{
    (void)device, (void)error;
    cpu_memory_copy(destination, source, bytes);
    return true;
}

static struct device_operations operations = {
    .copy = copy,
    .fill = cpu_memory_fill,
    .load_code = cpu_load_code,
    .refine_code = cpu_refine_code,
    .unload_code = cpu_unload_code,
    .launch = cpu_launch_code,
};

/* Returns the name without the spaces that pad it. */
static const char *read_brand(void)
{
    static struct machine_name padded;
    padded = machine_name();
    char *name = padded.text;
    for (size_t length = strlen(name); length > 0 && name[length - 1] == ' '; length--)
        name[length - 1] = '\0';
    return name + strspn(name, " ");
}

bool cpu_devices_open(const struct heddle_settings *settings, const char *cache_directory,
                      struct heddle_device **devices, struct heddle_error *error)
{
    static struct cpu_device copies[HEDDLE_MAX_CPU_DEVICES];
    int levels = machine_isa_levels();
    if (levels < 1)
        return heddle_fail(error,
                           "this processor lacks SSE4.2, which Heddle needs. In a virtual machine, choose a "
                           "newer processor model.");
    if (!heddle_backend_name())
        return heddle_fail(error, "%s", heddle_last_error());
    if (settings->check && !check_start(settings->check, error))
        return false;
    struct cpu_device cpu = {.device = {.operations = &operations, .heap = &cpu_heap}, .settings = settings};
    if (settings->check)
        cpu.device.heap = use_checked_memory(&operations);
    bool only_traces = settings->check && (settings->engine == HEDDLE_CHOOSE_REFERENCE || check_shuffles());
    bool counts_for_gpu = settings->profile_gpu && !settings->check;
    enum heddle_isa isa = MIN((enum heddle_isa)(levels - 1), settings->isa_cap);
    cpu.device.info = (struct heddle_device_info){
        .name = read_brand(),
        .isa = heddle_isa_name(isa),
        .vector_bytes = heddle_isa_vector_bytes(isa),
        .is_host_addressable = true,
        .reaches_host_memory = true,
        .specializes_blocks = !only_traces,
        .checks = settings->check,
        .explains = settings->explain,
        .debugs = settings->debug && settings->engine != HEDDLE_CHOOSE_SIMD,
        .counts_for_gpu = counts_for_gpu,
        .engine = heddle_engine_choice_name(only_traces || counts_for_gpu ? HEDDLE_CHOOSE_REFERENCE
                                            : settings->check             ? HEDDLE_CHOOSE_AUTO
                                                                          : settings->engine),
        .lanes = settings->lanes,
        .cache_directory = cache_directory,
        .workers = (uint32_t)heddle_max_threads(),
        .warp_size = settings->warp_size,
        .max_block_threads = HEDDLE_MAX_BLOCK_THREADS,
        .max_block = {HEDDLE_MAX_BLOCK_THREADS, HEDDLE_MAX_BLOCK_THREADS, MAX_BLOCK_DEPTH},
        .max_grid = {INT32_MAX, UINT16_MAX, UINT16_MAX},
        .max_shared_bytes = MAX_SHARED_BYTES,
        .memory_bytes = cpu_memory_total(),
    };
    for (int i = 0; i < settings->cpu_devices; i++) {
        copies[i] = cpu;
        devices[i] = &copies[i].device;
    }
    return true;
}
