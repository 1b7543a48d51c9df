/* Ties the `declare target` variables and indirect functions of a binary to those of its module on a device.
 */
#ifndef HEDDLE_OPENMP_VARIABLES_H
#define HEDDLE_OPENMP_VARIABLES_H

#include "openmp/binary.h"
#include "openmp/devices.h"

/* Both take the table's lock. */
void variables_map(struct device *device, const struct binary *binary, const struct heddle_module *module);
/* Returns whether the module may go, which it may not if other modules use one of its variables. */
bool variables_unmap(struct device *device, const struct binary *binary, const struct heddle_module *module);

#endif
