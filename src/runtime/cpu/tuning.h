/* The compiler only estimates how many lanes suit a kernel. Once one has run for as long as its other widths
 * take to compile, they are compiled and raced against it (trial.h), and the cache remembers the winner. The
 * compiler offers only widths that give the same results. */
#ifndef HEDDLE_RUNTIME_CPU_TUNING_H
#define HEDDLE_RUNTIME_CPU_TUNING_H

#include "runtime/cpu/object.h"

struct tuning;

/* The lanes that have won against the image with this key before. 0 if the image has won itself. */
bool tuning_recall(const struct heddle_device_info *device, XXH128_hash_t key, unsigned *lanes);

/* `kernel` is the image's, and outlasts the tuning. Null if there is no memory, which only costs speed. */
struct tuning *tuning_open(const struct heddle_device_info *device, const struct image_order *order,
                           XXH128_hash_t key, size_t object_bytes,
                           const struct heddle_kernel_descriptor *kernel);
void tuning_close(struct tuning *tuning);

/* Any number of threads may call these two. The first compiles, if it is time to. */
void tuning_prepare(struct tuning *tuning);
bool tuning_launch(struct tuning *tuning, const struct heddle_block *model, struct heddle_error *error);

#endif
