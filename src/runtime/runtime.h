/* The runtime as its front ends see it: devices, their memory, modules and launches.
 * Every function may be called from many threads at once. */
#ifndef HEDDLE_RUNTIME_RUNTIME_H
#define HEDDLE_RUNTIME_RUNTIME_H

#include <stddef.h>
#include <stdint.h>

#include "abi/manifest.h"
#include "abi/memory_note.h"
#include "abi/range.h"
#include "base/error.h"
#include "base/forks.h"

struct heddle_device;
struct heddle_module; /* a device image, loaded on one device */
struct heddle_kernel; /* lives as long as its module */

/* Front ends and the rest of the runtime ask for the capability that they need, and for the kind only to name
 * it or to tune for it. */
struct heddle_device_info {
    const char *name;
    enum heddle_device_kind { HEDDLE_DEVICE_CPU, HEDDLE_DEVICE_GPU } kind;
    enum heddle_code_form { HEDDLE_CODE_OBJECT, HEDDLE_CODE_PTX } code_form;
    bool is_host_addressable; /* the host can read and write its memory in place */
    bool reaches_host_memory; /* all of it, and not only what is pinned or managed */
    bool has_own_cores;       /* so the host loses nothing while it works */
    bool specializes_blocks;  /* a kernel gains by being compiled for the shape of its blocks */
    bool checks;              /* it runs kernels under the checker */
    bool debugs;              /* kernels that were built for a debugger keep their variables */
    bool counts_for_gpu;      /* it runs kernels under `heddle profile --gpu` */
    bool explains;            /* it prints how it runs each kernel */
    const char *isa;          /* such as "avx2" or "sm_90" */
    const char *engine;
    unsigned lanes; /* that the user asks for, or 0 */
    const char *cache_directory;
    uint32_t workers; /* blocks that run at once */
    uint32_t warp_size;
    uint32_t vector_bytes; /* of a register; 0 if a thread has no use for vectors */
    uint32_t max_block_threads;
    uint32_t max_block[3];
    uint32_t max_grid[3];
    uint64_t max_shared_bytes;
    uint64_t memory_bytes;
    /* Of a GPU only. */
    uint32_t clock_megahertz;
    uint64_t cache_bytes;
};

/* Reads the settings and finds the devices, once. Call it before anything else here. */
HEDDLE_EXPORT bool heddle_runtime_start(struct heddle_error *error);

/* Puts a front end's handler in the runtime's list. The runtime need not have started. */
HEDDLE_EXPORT void heddle_watch_forks(enum fork_rank rank, const struct fork_handler *handler);

HEDDLE_EXPORT int heddle_device_count(void);
HEDDLE_EXPORT struct heddle_device *heddle_device_at(int number);
HEDDLE_EXPORT const struct heddle_device_info *heddle_device_describe(const struct heddle_device *device);

/* Device memory is aligned to HEDDLE_MEMORY_ALIGNMENT. Null is a failure. */
HEDDLE_EXPORT void *heddle_memory_allocate(struct heddle_device *device, size_t bytes,
                                           struct heddle_error *error);
/* Memory that the host can address too. On a GPU, pinned memory stays on the host, and managed memory moves
 * to whoever uses it. */
enum heddle_memory_kind { HEDDLE_MEMORY_DEVICE, HEDDLE_MEMORY_PINNED, HEDDLE_MEMORY_MANAGED };
HEDDLE_EXPORT void *heddle_memory_allocate_common(struct heddle_device *device, enum heddle_memory_kind kind,
                                                  size_t bytes, struct heddle_error *error);
/* For one of very many small blocks. It is aligned only to this power of two, and has less of a margin. */
HEDDLE_EXPORT void *heddle_memory_allocate_packed(struct heddle_device *device, size_t bytes,
                                                  size_t alignment, struct heddle_error *error);
HEDDLE_EXPORT void heddle_memory_release(struct heddle_device *device, void *memory);

struct heddle_allocation {
    void *begin;
    size_t bytes;
    enum heddle_memory_kind kind;
};

/* False unless the address lies in an allocation, of any device. */
HEDDLE_EXPORT bool heddle_memory_find(const void *address, struct heddle_allocation *allocation);

HEDDLE_EXPORT bool heddle_memory_write(struct heddle_device *device, void *destination, const void *source,
                                       size_t bytes, struct heddle_error *error);
HEDDLE_EXPORT bool heddle_memory_read(struct heddle_device *device, void *destination, const void *source,
                                      size_t bytes, struct heddle_error *error);

/* To this device, from it or from another. */
HEDDLE_EXPORT bool heddle_memory_copy(struct heddle_device *device, void *destination, const void *source,
                                      size_t bytes, struct heddle_error *error);

/* Only for a device whose memory the host can address. */
HEDDLE_EXPORT void heddle_memory_fill(struct heddle_device *device, void *destination, unsigned char value,
                                      size_t bytes);

/* In a batch, the calling thread's copies and launches on the device run in order, but may return before they
 * have ended. All that they use has to stay until a wait, and the batch ends with nothing left to wait for.
 * Beginning one returns false, and begins nothing, if the device gains nothing by it. */
HEDDLE_EXPORT bool heddle_batch_begin(struct heddle_device *device);
HEDDLE_EXPORT bool heddle_batch_wait(struct heddle_device *device, struct heddle_error *error);
HEDDLE_EXPORT void heddle_batch_end(struct heddle_device *device);

HEDDLE_EXPORT bool heddle_is_profiling(void);
/* Under `heddle profile`, says what the calling thread's transfers are for from now on. A null place stays as
 * it was, and an empty one stands for the caller's. */
HEDDLE_EXPORT void heddle_profile_purpose(const char *place, const char *name);

/* Under `heddle profile`, marks the timeline. `phase` is a letter of Chrome's trace format, and `id` pairs
 * the two ends of a range that need not nest. */
HEDDLE_EXPORT void heddle_profile_mark(char phase, const char *name, uint64_t id);

/* Where kernels that are built for coverage count. See abi/counts.h. */
struct heddle_counters;
HEDDLE_EXPORT void heddle_counters_add(const struct heddle_counters *counters);
HEDDLE_EXPORT void heddle_counters_remove(const struct heddle_counters *counters);

HEDDLE_EXPORT void heddle_memory_describe(struct heddle_device *device,
                                          const struct heddle_memory_note *note);

/* Does the part of loading that may wait for the dynamic loader's lock, and nothing that the program could
 * notice. The bitcode has to stay in place until the module is unloaded. */
HEDDLE_EXPORT struct heddle_module *heddle_module_open(struct heddle_device *device, const void *bitcode,
                                                       size_t bytes, struct heddle_error *error);
/* Gives the module's variables their memory and first values, and runs its constructors. */
HEDDLE_EXPORT bool heddle_module_construct(struct heddle_module *module, struct heddle_error *error);
/* Both of those. */
HEDDLE_EXPORT struct heddle_module *heddle_module_load(struct heddle_device *device, const void *bitcode,
                                                       size_t bytes, struct heddle_error *error);
/* Runs the destructors, if the constructors have run. The module is gone even if that fails. */
HEDDLE_EXPORT bool heddle_module_unload(struct heddle_module *module, struct heddle_error *error);
/* Both return null if the module has nothing of that name. */
HEDDLE_EXPORT void *heddle_module_variable(const struct heddle_module *module, const char *name,
                                           size_t *bytes);
HEDDLE_EXPORT struct heddle_kernel *heddle_module_kernel(struct heddle_module *module, const char *name);

HEDDLE_EXPORT size_t heddle_module_variable_bytes(const struct heddle_module *module);
/* In the order of the source; null past the last. */
HEDDLE_EXPORT struct heddle_kernel *heddle_module_kernel_at(struct heddle_module *module, size_t index);

/* abi/manifest.h describes the fields. */
struct heddle_kernel_info {
    const char *name;
    const char *location;
    enum heddle_language language;
    enum heddle_kernel_mode mode;
    uint32_t parameter_count;
    uint32_t max_threads;
    uint32_t max_teams;
    uint32_t flags;
    uint32_t required_block[3];
    const char *attributes;
    uint64_t shared_bytes, private_bytes;
    const struct heddle_manifest_parameter
        *parameters;  /* null only for an OpenMP kernel from an old bundle */
    const char *text; /* which the parameters point into */
};

HEDDLE_EXPORT const struct heddle_kernel_info *heddle_kernel_describe(const struct heddle_kernel *kernel);

struct heddle_launch {
    uint32_t grid[3]; /* all at least 1 */
    uint32_t block[3];
    uint64_t dynamic_shared_bytes;

    const uint64_t *arguments;        /* parameter_count slots */
    const struct heddle_range *range; /* null unless the kernel is OpenCL's */
    uint32_t teams_limit;             /* OpenMP's nteams-var */
    uint32_t most_workers;            /* on the CPU; or 0 */
    bool is_cooperative;              /* on the CPU: its blocks may all wait for each other, however many */
    bool contains_crashes; /* on the CPU: a bad address fails the launch, and the process goes on */
    struct heddle_launcher *launcher; /* on the CPU: for the launches that it asks for; or null */
    /* For the checker. */
    const uint64_t
        *argument_bytes; /* of what each slot points to, or 0; null unless the kernel is OpenCL's */
    bool shares_host_memory;
    bool reaches_peers; /* it may use the memory of other devices */
    bool is_deferred;   /* the host goes on meanwhile */
};

/* Does all of a launch but the running. */
HEDDLE_EXPORT bool heddle_kernel_prepare(struct heddle_kernel *kernel, const struct heddle_launch *launch,
                                         struct heddle_error *error);

/* Checks the launch against the device's limits, compiles the kernel if need be, and runs it to its end. */
HEDDLE_EXPORT bool heddle_kernel_launch(struct heddle_kernel *kernel, const struct heddle_launch *launch,
                                        struct heddle_error *error);

#endif
