/* A kernel's shared object on the CPU device, as struct device_operations describes it. */
#ifndef HEDDLE_RUNTIME_CPU_CODE_H
#define HEDDLE_RUNTIME_CPU_CODE_H

#include "base/settings.h"
#include "runtime/device.h"

struct cpu_device {
    struct heddle_device device;
    const struct heddle_settings *settings;
};

struct device_code *cpu_load_code(struct heddle_device *device, struct module_code *module,
                                  const struct heddle_kernel_info *kernel,
                                  const struct specialization *specialization, struct heddle_error *error);
void cpu_refine_code(const struct device_code *loaded);
void cpu_unload_code(struct heddle_device *device, struct device_code *code);
bool cpu_launch_code(struct heddle_device *device, const struct device_code *loaded, void *globals,
                     const struct heddle_launch *launch, struct heddle_error *error);

#endif
