/* A module as the compiler has cut it, once, into a slice for each kernel (abi/cut.h). */
#ifndef HEDDLE_RUNTIME_CUTS_H
#define HEDDLE_RUNTIME_CUTS_H

#include "runtime/cache.h"
#include "runtime/manifest.h"
#include "runtime/placement.h"
#include "runtime/runtime.h"

/* Any number of threads may use one. */
struct module_code {
    struct bitcode bitcode;
    bool is_for_bundle;       /* its manifest is from a bundle, or is going into one */
    struct cut *_Atomic cuts; /* a list that only grows */
};

/* It lasts as long as the module's code. */
struct slice {
    const char *kernel; /* its name in the manifest */
    const char *symbol; /* and in the bitcode */
    const struct heddle_manifest_kernel *listed;
    struct bitcode bitcode;
    struct places places;
    size_t followers; /* how many slices come after it in its array */
};

/* The manifest's file, which lasts as long as the module's code. */
bool cuts_find_manifest(struct module_code *code, const struct heddle_device_info *target,
                        const char **content, size_t *bytes, struct heddle_error *error);

/* Null is a failure. */
const struct slice *cuts_find_slice(struct module_code *code, const struct heddle_device_info *target,
                                    const char *kernel, struct heddle_error *error);

void cuts_free(struct module_code *code);

#endif
