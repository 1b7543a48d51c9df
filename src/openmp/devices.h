/* OpenMP's numbering of the devices: Heddle's come first, and the host is the number after them. */
#ifndef HEDDLE_OPENMP_DEVICES_H
#define HEDDLE_OPENMP_DEVICES_H

#include "openmp/clang_abi.h"
#include "openmp/table.h"

struct device {
    int number;
    struct heddle_device *runtime;
    struct table table;
};

/* Starts the runtime at the first call. There are none under OMP_TARGET_OFFLOAD=disabled. */
int device_count(void);

/* Whether a registered image says `requires unified_shared_memory`. */
bool devices_share_host_memory(void);
void devices_require_unified_memory(void);

/* Both return null for the host, and end the program if there is no such device. */
struct device *device_of_directive(const struct source_location *location, int64_t number);
struct device *device_of_routine(const char *routine, int number);

/* A mapping may outlive the shared library that made it, but its name lies in that library, as `address`
 * does. */
void devices_forget_names_in(const void *address);

#endif
