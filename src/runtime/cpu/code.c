#include "runtime/cpu/code.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/log.h"
#include "runtime/cpu/checked.h"
#include "runtime/cpu/launch.h"
#include "runtime/cpu/tuning.h"

struct cpu_code {
    struct device_code code;
    const struct heddle_kernel_info *kernel;
    struct kernel_object object;
    struct tuning *tuning; /* null if its width is settled */
    bool is_measured;
    struct checked_code *checked; /* null unless the checker runs */
    uint32_t launch_flags;
};

void cpu_unload_code(struct heddle_device *device, struct device_code *code)
{
    (void)device;
    struct cpu_code *own = (struct cpu_code *)code;
    if (own->tuning)
        tuning_close(own->tuning);
    if (own->checked)
        checked_close(own->checked);
    object_close(&own->object);
    free(code);
}

static void explain(const struct heddle_device_info *device, const struct cpu_code *loaded, const char *shape)
{
    const struct heddle_kernel_descriptor *code = &loaded->object.descriptor;
    flockfile(stdout);
    printf("kernel at %s, for blocks of %s: ", loaded->kernel->location, shape);
    if (code->engine == HEDDLE_ENGINE_SIMD)
        printf("SIMD engine, %s%s\n%s", device->isa,
               loaded->is_measured ? ", at the width that ran fastest" : "",
               *code->explanation ? code->explanation
                                  : "  serial code only, in which LLVM may vectorize loops\n");
    else
        printf("reference engine, because %s\n",
               code->fallback_reason ? code->fallback_reason : "HEDDLE_ENGINE asks for it");
    fflush(stdout);
    funlockfile(stdout);
}

/* A profiler reads symbols from the files that were mapped, after the program has ended. */
static void unpack(const char *cache, struct cache_entry *image)
{
    XXH128_hash_t key = XXH3_128bits(image->content, image->bytes);
    struct heddle_error error;
    struct cache_entry known;
    if (!cache_check(cache, &error)) {
        heddle_log("%s", error.message);
    } else if (cache_find(cache, key, "so", &known)) {
        /* Writing it again would leave the programs that have it mapped with a deleted file. */
        cache_entry_free(image);
        *image = known;
    } else {
        cache_store(cache, key, "so", image);
    }
}

static bool check_engine(const struct heddle_settings *settings, const struct cpu_code *code,
                         struct heddle_error *error)
{
    const char *reason = code->object.descriptor.fallback_reason;
    return !reason || settings->engine != HEDDLE_CHOOSE_SIMD || settings->check ||
           heddle_fail(error, "the SIMD engine cannot run it, because %s. Use HEDDLE_ENGINE=auto.", reason);
}

static void announce(const struct cpu_device *cpu, const struct cpu_code *code,
                     const struct specialization *specialization, const struct image *image)
{
    const char *origin = image->is_from_bundle ? "the bundle" : "memory";
    struct shape_text shape = describe_shape(specialization);
    const char *reason = code->object.descriptor.fallback_reason;
    heddle_log("kernel at %s, for blocks of %s, runs on the %s engine from %s%s%s", code->kernel->location,
               shape.text, code->code.engine, image->file.path ? image->file.path : origin,
               reason ? ": " : "", reason ? reason : "");
    if (cpu->device.info.explains)
        explain(&cpu->device.info, code, shape.text);
}

/* Takes the width that has won before, or else gets ready to find one. */
static void tune(const struct cpu_device *cpu, struct cpu_code *code, struct image_order order,
                 struct image *image)
{
    const struct heddle_device_info *device = &cpu->device.info;
    XXH128_hash_t key;
    if (!code->object.descriptor.other_lanes || !cpu->settings->measures_lanes || order.code->is_for_bundle ||
        !image_key(device, &order, &key))
        return;
    if (!tuning_recall(device, key, &order.lanes)) {
        code->tuning = tuning_open(device, &order, key, image->file.bytes, &code->object.descriptor);
        return;
    }
    struct image winner = {0};
    struct kernel_object object;
    struct heddle_error error;
    code->is_measured = !order.lanes;
    if (order.lanes && image_compile(device, &order, &winner, &error) &&
        object_open(&winner, &object, &error)) {
        object_close(&code->object);
        code->object = object;
        code->is_measured = true;
        cache_entry_free(&image->file);
        *image = winner;
    } else {
        cache_entry_free(&winner.file);
    }
}

static struct cpu_code *open_code(const struct cpu_device *cpu, const struct image *image,
                                  struct heddle_error *error)
{
    struct cpu_code *code = calloc(1, sizeof *code);
    if (!code) {
        heddle_out_of_memory(error);
        return NULL;
    }
    if (!object_open(image, &code->object, error)) {
        free(code);
        return NULL;
    }
    const struct heddle_kernel_descriptor *descriptor = &code->object.descriptor;
    code->code = (struct device_code){descriptor->user_shared_bytes,
                                      descriptor->engine == HEDDLE_ENGINE_SIMD ? "SIMD" : "reference"};
    if (check_engine(cpu->settings, code, error))
        return code;
    cpu_unload_code(NULL, &code->code);
    return NULL;
}

struct device_code *cpu_load_code(struct heddle_device *device, struct module_code *module,
                                  const struct heddle_kernel_info *kernel,
                                  const struct specialization *specialization, struct heddle_error *error)
{
    const struct cpu_device *cpu = (struct cpu_device *)device;
    struct image_order order = {module, kernel->name, kernel->location, .specialization = *specialization};
    struct image image;
    if (!image_fetch(device, &order, &image, error))
        return NULL;
    if (image.is_from_bundle && cpu->settings->unpack)
        unpack(device->info.cache_directory, &image.file);
    struct cpu_code *code = open_code(cpu, &image, error);
    if (code && device->info.checks)
        code->checked = checked_open(&device->info, kernel, &code->object, order);
    if (code && device->info.checks && !code->checked) {
        heddle_out_of_memory(error);
        cpu_unload_code(device, &code->code);
        code = NULL;
    }
    if (code) {
        tune(cpu, code, order, &image);
        code->kernel = kernel;
        code->launch_flags =
            (cpu->settings->round_teams ? HEDDLE_LAUNCH_ROUND_TEAMS : 0) |
            (kernel->flags & HEDDLE_KERNEL_FLUSHES_SUBNORMALS ? HEDDLE_LAUNCH_FLUSH_SUBNORMALS : 0);
        announce(cpu, code, specialization, &image);
    }
    cache_entry_free(&image.file);
    return (struct device_code *)code;
}

void cpu_refine_code(const struct device_code *loaded)
{
    const struct cpu_code *code = (const struct cpu_code *)loaded;
    if (code->tuning)
        tuning_prepare(code->tuning);
}

bool cpu_launch_code(struct heddle_device *device, const struct device_code *loaded, void *globals,
                     const struct heddle_launch *launch, struct heddle_error *error)
{
    const struct cpu_code *code = (const struct cpu_code *)loaded;
    struct heddle_block model = {
        .arguments = launch->arguments,
        .globals = globals,
        .size = {launch->block[0], launch->block[1], launch->block[2]},
        .grid = {launch->grid[0], launch->grid[1], launch->grid[2]},
        .dynamic_shared_bytes = (uint32_t)launch->dynamic_shared_bytes,
        .flags = code->launch_flags | (launch->is_cooperative ? HEDDLE_LAUNCH_COOPERATIVE : 0) |
                 (launch->contains_crashes && !device->info.checks ? HEDDLE_LAUNCH_CONTAINS_CRASHES : 0),
        .device_number = device->number,
        .device_count = heddle_device_count(),
        .teams_limit = launch->teams_limit,
        .launcher = launch->launcher,
        .most_workers = launch->most_workers,
    };
    if (device->info.debugs && code->object.descriptor.engine == HEDDLE_ENGINE_REFERENCE)
        model.most_workers = 1;
    if (launch->range)
        model.range = *launch->range;
    if (device->info.checks)
        return checked_launch(code->checked, launch, &model, error);
    return code->tuning ? tuning_launch(code->tuning, &model, error)
                        : cpu_launch(&code->object.descriptor, code->kernel->location, &model, NULL, error);
}
