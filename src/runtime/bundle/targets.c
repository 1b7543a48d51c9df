#include "runtime/bundle/targets.h"

#include <heddle/context.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "abi/kernel.h"
#include "base/bounds.h"
#include "base/isa.h"
#include "base/names.h"
#include "runtime/contexts.h"

/* Each has the features of those before it, as far as the first of its architecture. An image's selector
 * lists them all, so that it loses to that of a later target as a strict subset. */
static const struct level {
    const char *isa;
    const char *arch;
    const char *features; /* the first stands for the rest */
} levels[] = {
    {"sse4.2", "x86_64", "x86-64-v2,sse,sse2,sse3,ssse3,sse4.1,sse4.2,popcnt"},
    {"avx2", "x86_64", "x86-64-v3,avx,avx2,fma,f16c,bmi,bmi2,lzcnt,movbe"},
    {"avx512", "x86_64", "x86-64-v4,avx512,avx512f,avx512cd,avx512bw,avx512dq,avx512vl"},
    {"neon", "aarch64", "neon"},
    {"sm_80", "nvptx64", "sm_80"},
    {"sm_86", "nvptx64", "sm_86"},
    {"sm_87", "nvptx64", "sm_87"},
    {"sm_89", "nvptx64", "sm_89"},
    {"sm_90", "nvptx64", "sm_90"},
    {"sm_100", "nvptx64", "sm_100"},
    {"sm_120", "nvptx64", "sm_120"},
};

enum { LEVEL_COUNT = COUNT_OF(levels) };

static bool is_gpu(const struct level *level)
{
    return strcmp(level->arch, "nvptx64") == 0;
}

static void describe(const struct level *level, bool in_full, bool has_wavefronts, char *text, size_t room)
{
    size_t used =
        (size_t)snprintf(text, room, "device={kind(nohost,%s),arch(%s),isa(%s", is_gpu(level) ? "gpu" : "cpu",
                         level->arch, has_wavefronts && !is_gpu(level) ? WAVEFRONT_FEATURE "," : "");
    for (const struct level *lower = levels; lower <= level; lower++)
        if (strcmp(lower->arch, level->arch) == 0)
            used += (size_t)snprintf(text + used, room - used, "%.*s%s",
                                     (int)strcspn(lower->features, in_full ? "" : ","), lower->features,
                                     lower < level ? "," : ")}");
}

static bool suits(const struct level *level, const struct heddle_selector *selector)
{
    char text[sizeof(struct target)] = "target_";
    char *own = text + strlen(text);
    describe(level, true, true, own, sizeof text - (size_t)(own - text));
    struct heddle_context *context = heddle_context_parse(own);
    bool applies = context && heddle_context_add(context, text) == HEDDLE_OK &&
                   heddle_selector_applies(selector, context);
    heddle_context_free(context);
    return applies;
}

/* Of this machine's architecture, if the selector leaves that open. */
static const struct level *lowest_level_for(const struct heddle_selector *selector)
{
    const struct level *foreign = NULL;
    for (const struct level *level = levels; level < levels + LEVEL_COUNT; level++) {
        if (!suits(level, selector))
            continue;
        if (strcmp(level->arch, HEDDLE_ARCH) == 0)
            return level;
        foreign = foreign ? foreign : level;
    }
    return foreign;
}

static long architecture_of(const char *isa)
{
    return strtol(isa + strlen("sm_"), NULL, 10);
}

/* A GPU's own architecture may be missing here, and it runs the PTX of every earlier one. */
static const struct level *highest_level_of(const struct heddle_device_info *device)
{
    const struct level *found = NULL;
    for (const struct level *level = levels; level < levels + LEVEL_COUNT; level++)
        if (is_gpu(level) && device->code_form == HEDDLE_CODE_PTX
                ? architecture_of(level->isa) <= architecture_of(device->isa)
                : strcmp(level->isa, device->isa) == 0)
            found = level;
    return found;
}

static bool refuse_target(struct heddle_error *error)
{
    const char *names[LEVEL_COUNT + 1] = {0};
    for (size_t i = 0; i < LEVEL_COUNT; i++)
        names[i] = levels[i].isa;
    return heddle_fail(
        error,
        "no target fits. They have arch(x86_64), arch(aarch64) or arch(nvptx64), and their isas are %s.",
        list_names(names).text);
}

bool target_for(const char *text, struct target *target, struct heddle_error *error)
{
    struct heddle_selector *selector = text ? heddle_selector_parse(text) : NULL;
    if (text && !selector)
        return heddle_fail(error, "%s", heddle_last_error());
    const struct heddle_device_info *own = heddle_device_describe(heddle_device_at(0));
    const struct level *found = selector ? lowest_level_for(selector) : highest_level_of(own);
    heddle_selector_free(selector);
    if (!found)
        return refuse_target(error);
    bool has_wavefronts = !is_gpu(found) && (own->warp_size == HEDDLE_WAVEFRONT_SIZE ||
                                             (text && strstr(text, WAVEFRONT_FEATURE)));
    target->info =
        (struct heddle_device_info){.name = own->name,
                                    .kind = is_gpu(found) ? HEDDLE_DEVICE_GPU : HEDDLE_DEVICE_CPU,
                                    .code_form = is_gpu(found) ? HEDDLE_CODE_PTX : HEDDLE_CODE_OBJECT,
                                    .specializes_blocks = !is_gpu(found),
                                    .isa = found->isa,
                                    .warp_size = has_wavefronts ? HEDDLE_WAVEFRONT_SIZE : HEDDLE_WARP_SIZE,
                                    .engine = "auto",
                                    .cache_directory = own->cache_directory};
    describe(found, false, has_wavefronts, target->selector, sizeof target->selector);
    return true;
}
