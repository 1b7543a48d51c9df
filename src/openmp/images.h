/* The device code of the program and its shared libraries. Each is loaded on a device when first needed
 * there. */
#ifndef HEDDLE_OPENMP_IMAGES_H
#define HEDDLE_OPENMP_IMAGES_H

#include "openmp/devices.h"

/* Puts all declare-target variables in the device's table. Call it before any other use of the table. */
void images_map_variables(struct device *device);

/* `key` is how a launch names its kernel. The result lives as long as the code that launches it. */
struct heddle_kernel *images_find_kernel(struct device *device, const void *key,
                                         const struct source_location *location);

/* Whether the kernel is `ompx_bare`. This needs no device. */
bool images_kernel_is_bare(const void *key, const struct source_location *location);

#endif
