#include "runtime/cpu/code.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "abi/placement.h"
#include "base/log.h"
#include "runtime/cpu/checked.h"
#include "runtime/cpu/launch.h"
#include "runtime/images.h"

struct cpu_code {
    struct device_code code;
    void *library;
    const struct heddle_kernel_info *kernel;
    struct heddle_kernel_descriptor descriptor;
    const struct heddle_check_descriptor *checks; /* null unless the checker runs */
    uint32_t launch_flags;
};

/* An earlier release's descriptor is shorter. */
static bool read_descriptor(void *library, struct heddle_kernel_descriptor *descriptor)
{
    const uint64_t *bytes = dlsym(library, HEDDLE_KERNEL_BYTES_SYMBOL);
    const void *stored = dlsym(library, HEDDLE_KERNEL_SYMBOL);
    *descriptor = (struct heddle_kernel_descriptor){.warp_size = HEDDLE_WARP_SIZE};
    if (stored)
        memcpy(descriptor, stored,
               bytes ? MIN(*bytes, sizeof *descriptor)
                     : offsetof(struct heddle_kernel_descriptor, warp_size));
    return stored != NULL;
}

static struct cpu_code *open_object(const char *path, struct heddle_error *error)
{
    struct cpu_code *code = calloc(1, sizeof *code);
    if (!code) {
        heddle_out_of_memory(error);
        return NULL;
    }
    code->library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (code->library && read_descriptor(code->library, &code->descriptor)) {
        code->code =
            (struct device_code){code->descriptor.user_shared_bytes,
                                 code->descriptor.engine == HEDDLE_ENGINE_SIMD ? "SIMD" : "reference"};
        return code;
    }
    heddle_fail(error, "its code does not load (%s). Build or install Heddle again.", dlerror());
    if (code->library)
        dlclose(code->library);
    free(code);
    return NULL;
}

/* The loader takes a path that it has seen for the object that it loaded then, and a descriptor's number is
 * soon used again. So each path spells a serial number of its own, in slashes and dots. */
static struct cpu_code *open_from_memory(const struct cache_entry *entry, struct heddle_error *error)
{
    static atomic_uint serials;
    int file = memfd_create("heddle-kernel", MFD_CLOEXEC);
    struct cpu_code *code = NULL;
    if (file >= 0 && write(file, entry->content, entry->bytes) == (ssize_t)entry->bytes) {
        char path[128], *end = path + sprintf(path, "/proc/%d/fd/", getpid());
        for (unsigned serial = atomic_fetch_add_explicit(&serials, 1, memory_order_relaxed); serial;
             serial /= 2)
            end = stpcpy(end, serial % 2 ? "./" : "/");
        sprintf(end, "%d", file);
        code = open_object(path, error);
    } else {
        heddle_fail(error, "its code finds no room in memory (%s).", strerror(errno));
    }
    if (file >= 0)
        close(file);
    return code;
}

void cpu_unload_code(struct heddle_device *device, struct device_code *code)
{
    (void)device;
    dlclose(((struct cpu_code *)code)->library);
    free(code);
}

static void explain(const struct heddle_device_info *device, const struct heddle_kernel_info *kernel,
                    const char *shape, const struct heddle_kernel_descriptor *code)
{
    flockfile(stdout);
    printf("kernel at %s, for blocks of %s: ", kernel->location, shape);
    if (code->engine == HEDDLE_ENGINE_SIMD)
        printf("SIMD engine, %s\n%s", device->isa,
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

static struct cpu_code *open_image(const struct image *image, struct heddle_error *error)
{
    const struct cache_entry *entry = &image->file;
    struct cpu_code *code = entry->path ? open_object(entry->path, error) : NULL;
    /* The same kernel from other lines may have taken the file, or may be loaded from it already. */
    const uint64_t *placement =
        code && image->placement ? dlsym(code->library, HEDDLE_PLACEMENT_SYMBOL) : NULL;
    if (placement && *placement != image->placement) {
        cpu_unload_code(NULL, &code->code);
        return open_from_memory(entry, error);
    }
    /* The cache may have been trimmed or cleared since. */
    return code ? code : open_from_memory(entry, entry->path ? &(struct heddle_error){0} : error);
}

static bool check_engine(const struct heddle_settings *settings, const struct cpu_code *code,
                         struct heddle_error *error)
{
    const char *reason = code->descriptor.fallback_reason;
    return !reason || settings->engine != HEDDLE_CHOOSE_SIMD || settings->check ||
           heddle_fail(error, "the SIMD engine cannot run it, because %s. Use HEDDLE_ENGINE=auto.", reason);
}

static void announce(const struct cpu_device *cpu, const struct cpu_code *code,
                     const struct specialization *specialization, const struct image *image)
{
    const char *origin = image->is_from_bundle ? "the bundle" : "memory";
    struct shape_text shape = describe_shape(specialization);
    const char *reason = code->descriptor.fallback_reason;
    heddle_log("kernel at %s, for blocks of %s, runs on the %s engine from %s%s%s", code->kernel->location,
               shape.text, code->code.engine, image->file.path ? image->file.path : origin,
               reason ? ": " : "", reason ? reason : "");
    if (cpu->device.info.explains)
        explain(&cpu->device.info, code->kernel, shape.text, &code->descriptor);
}

struct device_code *cpu_load_code(struct heddle_device *device, struct module_code *module,
                                  const struct heddle_kernel_info *kernel,
                                  const struct specialization *specialization, struct heddle_error *error)
{
    const struct cpu_device *cpu = (struct cpu_device *)device;
    struct image image;
    if (!image_fetch(device, &(struct image_order){module, kernel->name, kernel->location, *specialization},
                     &image, error))
        return NULL;
    if (image.is_from_bundle && cpu->settings->unpack)
        unpack(device->info.cache_directory, &image.file);
    struct cpu_code *code = open_image(&image, error);
    if (code && !check_engine(cpu->settings, code, error)) {
        cpu_unload_code(device, &code->code);
        code = NULL;
    }
    if (code) {
        code->kernel = kernel;
        code->checks = device->info.checks ? dlsym(code->library, HEDDLE_CHECK_SYMBOL) : NULL;
        code->launch_flags =
            (cpu->settings->round_teams ? HEDDLE_LAUNCH_ROUND_TEAMS : 0) |
            (kernel->flags & HEDDLE_KERNEL_FLUSHES_SUBNORMALS ? HEDDLE_LAUNCH_FLUSH_SUBNORMALS : 0);
        announce(cpu, code, specialization, &image);
    }
    cache_entry_free(&image.file);
    return (struct device_code *)code;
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
        .flags = code->launch_flags | (launch->is_cooperative ? HEDDLE_LAUNCH_COOPERATIVE : 0),
        .device_number = device->number,
        .device_count = heddle_device_count(),
        .teams_limit = launch->teams_limit,
    };
    if (launch->range)
        model.range = *launch->range;
    if (device->info.checks)
        return checked_launch(&(struct checked_code){code->kernel, &code->descriptor, code->checks}, launch,
                              &model, error);
    return cpu_launch(&code->descriptor, code->kernel->location, &model, error);
}
