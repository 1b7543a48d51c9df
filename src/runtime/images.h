/* What the compiler makes of a module: its manifest, and the code of each kernel for each device. */
#ifndef HEDDLE_RUNTIME_IMAGES_H
#define HEDDLE_RUNTIME_IMAGES_H

#include "runtime/cuts.h"
#include "runtime/device.h"
#include "runtime/manifest.h"

/* A shared object for a CPU, and PTX for a GPU. */
struct image {
    struct cache_entry file; /* which has a path only if the cache holds it */
    bool is_from_bundle;
    uint64_t placement; /* the hash that abi/placement.h describes, or 0 */
};

/* Which code is wanted. */
struct image_order {
    struct module_code *code;
    const char *kernel, *location;
    struct specialization specialization;
    unsigned lanes; /* in place of the compiler's estimate; or 0 */
};

/* From a bundle, or else from the cache or the compiler. */
bool image_fetch(const struct heddle_device *device, const struct image_order *order, struct image *image,
                 struct heddle_error *error);

/* Never from a bundle. Idle cores may compile other kernels meanwhile. */
bool image_compile(const struct heddle_device_info *target, const struct image_order *order,
                   struct image *image, struct heddle_error *error);

/* What the cache knows the image by in an ordinary run. One that explains has another cut. */
bool image_key(const struct heddle_device_info *target, const struct image_order *order, XXH128_hash_t *key);

/* The manifest points into the file, or else into the module's code. */
bool manifest_fetch(const struct heddle_device *device, struct module_code *code, struct cache_entry *file,
                    struct manifest *manifest, struct heddle_error *error);

/* The launch that a kernel most likely gets. With zeros there is no telling. */
struct specialization usual_launch(const struct heddle_manifest_kernel *kernel);

struct shape_text {
    char text[sizeof "4294967295," * 3];
};

/* "X,Y,Z", or "any shape". */
struct shape_text describe_shape(const struct specialization *specialization);

#endif
