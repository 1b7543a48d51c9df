/* What a kernel may be launched with. */
#ifndef HEDDLE_CUDART_FUNCTIONS_H
#define HEDDLE_CUDART_FUNCTIONS_H

#include "cudart/images.h"

struct cudaFuncAttributes attributes_of(struct function *function, const struct device *device);

/* How many such blocks a multiprocessor holds at once. */
int resident_blocks(const struct cudaFuncAttributes *attributes, const struct device *device,
                    uint64_t threads, size_t dynamic_bytes);

#endif
