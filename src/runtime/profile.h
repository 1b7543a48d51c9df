/* Events for `heddle profile`. None of these is called unless is_profiling. */
#ifndef HEDDLE_RUNTIME_PROFILE_H
#define HEDDLE_RUNTIME_PROFILE_H

#include "runtime/kernel.h"

/* Set once, as the runtime starts. */
extern bool is_profiling;

void profile_start(const char *events_path);

/* Each has just ended. `began` is from nanoseconds_now. */
void profile_compilation(const struct heddle_kernel *kernel, uint64_t began);
void profile_launch(const struct heddle_kernel *kernel, const char *engine,
                    const struct heddle_launch *launch, uint64_t began);
/* `direction` is "to device", "to host" or "on device"; `host` is null for the last. */
void profile_transfer(const struct heddle_device *device, const char *direction, const void *host,
                      size_t bytes, uint64_t began);
/* `counts` has HEDDLE_LINE_COUNTS sums, over one block in `stride`. */
void profile_line(const char *line, const uint64_t *counts, uint64_t stride);

#endif
