/* Devices as OpenMP's context selectors see them. */
#ifndef HEDDLE_RUNTIME_CONTEXTS_H
#define HEDDLE_RUNTIME_CONTEXTS_H

#include <heddle/context.h>

#include "runtime/device.h"

/* The device is both the `device` and the one `target_device`. Null is a failure, which heddle_last_error
 * describes. */
struct heddle_context *context_of_device(const struct heddle_device *device);

/* The isa that a device has, and that an image asks for, if warps have 64 lanes. */
#define WAVEFRONT_FEATURE "warp64"

#endif
