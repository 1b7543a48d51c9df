/* What each kind of device supplies to the rest of the runtime. */
#ifndef HEDDLE_RUNTIME_DEVICE_H
#define HEDDLE_RUNTIME_DEVICE_H

#include "runtime/cuts.h"
#include "runtime/heap.h"
#include "runtime/runtime.h"

/* A kernel as one device runs it. Each kind of device has this at the start of a struct of its own. */
struct device_code {
    uint64_t static_shared_bytes; /* those that count against the limit */
    const char *engine;           /* null where a device has only one */
};

/* The launches that one piece of code is for. */
struct specialization {
    uint32_t block[3]; /* zeros for any shape */
    enum heddle_range_kind range;
    /* Those of abi/manifest.h that the code takes as constants. A bundle's code knows none. */
    uint32_t tag_count;
    struct {
        uint16_t parameter, value;
    } tags[HEDDLE_MAX_KNOWN_TAGS];
};

struct device_operations {
    /* Each end is on the host or on a device of this kind, and neither is null. */
    bool (*copy)(struct heddle_device *device, void *destination, const void *source, size_t bytes,
                 struct heddle_error *error);

    /* Null unless the host can address the memory. */
    void (*fill)(void *destination, unsigned char value, size_t bytes);

    /* Both may be null. The second hears of the release of what is not allocated. */
    void (*describe)(struct heddle_device *device, const struct heddle_memory_note *note);
    void (*release_stray)(void *memory);

    /* As in runtime.h. They are null if the device does all work before the call returns. */
    void (*begin_batch)(struct heddle_device *device);
    bool (*wait_for_batch)(struct heddle_device *device, struct heddle_error *error);
    void (*end_batch)(struct heddle_device *device);

    /* The error does not name the kernel. */
    struct device_code *(*load_code)(struct heddle_device *device, struct module_code *module,
                                     const struct heddle_kernel_info *kernel,
                                     const struct specialization *specialization, struct heddle_error *error);
    /* Comes before each launch, and outside its time. It may compile better code. May be null. */
    void (*refine_code)(const struct device_code *code);
    void (*unload_code)(struct heddle_device *device, struct device_code *code);
    /* The launch is within the device's limits. The error goes on from "kernel at LOCATION ". */
    bool (*launch)(struct heddle_device *device, const struct device_code *code, void *globals,
                   const struct heddle_launch *launch, struct heddle_error *error);
};

struct heddle_device {
    const struct device_operations *operations;
    struct heap *heap;
    struct heddle_device_info info;
    int number;
};

/* For the request's device. Null is a failure. */
void *device_allocate(struct memory_request request, struct heddle_error *error);

#endif
