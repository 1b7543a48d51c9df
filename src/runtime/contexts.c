#include "runtime/contexts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "abi/kernel.h"
#include "context/device_traits.h"

enum { OLDEST_GPU = 80, NEWEST_GPU = 199 };

/* A GPU runs the PTX of every earlier architecture too. */
static struct feature_list gpu_features(const char *isa)
{
    struct feature_list list = {""};
    long own = strtol(isa + strlen("sm_"), NULL, 10);
    for (long level = own < NEWEST_GPU ? own : NEWEST_GPU; level >= OLDEST_GPU; level--) {
        size_t used = strlen(list.text);
        snprintf(list.text + used, sizeof list.text - used, "%ssm_%ld", used ? "," : "", level);
    }
    return list;
}

static struct device_traits traits_of(const struct heddle_device *device)
{
    const struct heddle_device_info *info = &device->info;
    enum heddle_isa level = HEDDLE_ISA_WIDEST;
    while (level > 0 && strcmp(info->isa, heddle_isa_name(level)) != 0)
        level--;
    struct feature_list list =
        info->code_form == HEDDLE_CODE_PTX ? gpu_features(info->isa) : processor_features(level);
    if (info->warp_size == HEDDLE_WAVEFRONT_SIZE)
        snprintf(list.text + strlen(list.text), sizeof list.text - strlen(list.text), "," WAVEFRONT_FEATURE);
    return (struct device_traits){device->number, info->kind == HEDDLE_DEVICE_GPU, list};
}

struct heddle_context *context_of_device(const struct heddle_device *device)
{
    struct device_traits traits = traits_of(device);
    return context_on_device(&traits);
}

int heddle_device_traits(int number, struct device_traits *traits, struct heddle_error *error)
{
    if (!heddle_runtime_start(error))
        return -1;
    if (heddle_device_at(number))
        *traits = traits_of(heddle_device_at(number));
    return heddle_device_count();
}
