/* The device code that objects register, and its kernels and variables by their addresses on the host. An
 * image is loaded on a device when that first needs it. */
#ifndef HEDDLE_CUDART_IMAGES_H
#define HEDDLE_CUDART_IMAGES_H

#include "cudart/device.h"

struct image;

/* A kernel on one device. */
struct function {
    struct heddle_kernel *_Atomic kernel;
    _Atomic int chosen_dynamic_bytes; /* plus one, or 0 if the program has not chosen */
    _Atomic int carveout;             /* likewise */
};

/* The image, of which the caller gets a reference, keeps the function. */
cudaError_t find_function(const void *stub, struct device *device, struct function **function,
                          struct image **image);
/* Null if there is none. */
struct heddle_kernel *kernel_named(struct image *image, struct device *device, const char *name);
void release_image(struct image *image);

/* On the calling thread's device. */
cudaError_t find_variable(const void *symbol, void **address, size_t *bytes);

void unload_all_images(struct device *device);

#endif
