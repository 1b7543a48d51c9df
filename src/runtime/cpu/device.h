/* The machine's own processors as a device. */
#ifndef HEDDLE_RUNTIME_CPU_DEVICE_H
#define HEDDLE_RUNTIME_CPU_DEVICE_H

#include "base/settings.h"
#include "runtime/device.h"

/* There is one such device. It, and both arguments, last as long as the process. */
struct heddle_device *cpu_device_open(const struct heddle_settings *settings, const char *cache_directory,
                                      struct heddle_error *error);

#endif
