/* Launches under `heddle check`, one at a time. Each is screened if it can be, and traced if that leaves a
 * doubt. */
#ifndef HEDDLE_RUNTIME_CPU_CHECKED_H
#define HEDDLE_RUNTIME_CPU_CHECKED_H

#include "runtime/cpu/object.h"

struct checked_code;

/* The object is for either engine, and has to outlast the result. Null if the host is out of memory. */
struct checked_code *checked_open(const struct heddle_device_info *device,
                                  const struct heddle_kernel_info *kernel, const struct kernel_object *object,
                                  struct image_order order);
void checked_close(struct checked_code *code);

/* As cpu_launch. */
bool checked_launch(struct checked_code *code, const struct heddle_launch *launch,
                    const struct heddle_block *model, struct heddle_error *error);

#endif
