/* The one platform, its one device, and what they offer. */
#ifndef HEDDLE_OPENCL_PLATFORM_H
#define HEDDLE_OPENCL_PLATFORM_H

#include "opencl/object.h"

#define PLATFORM_VERSION "OpenCL 3.0 Heddle " HEDDLE_VERSION

enum {
    BUFFER_ALIGNMENT = 128, /* that of a long16 */
    LONGEST_PLANE_SIDE = 32768,
    LONGEST_VOLUME_SIDE = 2048,
    LONGEST_IMAGE_BUFFER = 1 << 27,
    MOST_LAYERS = 2048,
    LEAST_SUB_GROUP_SIZE = 8,
    QUEUE_PROPERTIES = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE,
};

struct _cl_platform_id {
    const cl_icd_dispatch *dispatch;
};

/* A sub-device is the device with fewer workers. */
struct _cl_device_id {
    struct object object;
    cl_device_id parent; /* null for the whole, which has none of the rest */
    cl_uint workers;
    struct properties partition;
};

extern struct _cl_platform_id the_platform;
extern struct _cl_device_id the_device;

/* Both exist once the application has the device's handle. */
static inline struct heddle_device *runtime_device(void)
{
    return heddle_device_at(0);
}

static inline const struct heddle_device_info *device_limits(void)
{
    return heddle_device_describe(runtime_device());
}

static inline cl_uint workers_of(cl_device_id device)
{
    return device->parent ? device->workers : device_limits()->workers;
}

/* Images, shared virtual memory, native kernels and sub-devices need that. */
static inline bool is_cpu(void)
{
    return device_limits()->kind == HEDDLE_DEVICE_CPU;
}

#define REQUIRE_CPU(what) REQUIRE(is_cpu(), CL_INVALID_OPERATION, "Heddle has no " what " on a GPU.")

/* On a GPU, the device library and the gaps between variables take their share. */
static inline uint64_t local_memory_bytes(void)
{
    enum { RESERVED_BYTES = 1024 };
    return device_limits()->max_shared_bytes - (is_cpu() ? 0 : RESERVED_BYTES);
}

/* Half of the memory, since the data of a buffer mostly has a copy on the host. */
static inline uint64_t largest_buffer(void)
{
    return device_limits()->memory_bytes / 2 / BUFFER_ALIGNMENT * BUFFER_ALIGNMENT;
}

#define REQUIRE_DEVICE(handle)                                                                \
    REQUIRE((handle) == &the_device || is_object(handle, KIND_SUB_DEVICE), CL_INVALID_DEVICE, \
            "%p is not Heddle's device.", (void *)(handle))

/* For a list that may also be null and empty. */
cl_int check_device_list(cl_uint count, const cl_device_id *devices);

cl_device_type device_type(void);
cl_int answer_extensions(struct question question, bool with_versions, bool of_device);
cl_int answer_features(struct question question);

#endif
