/* The one platform, its one device, and what they offer. */
#ifndef HEDDLE_OPENCL_PLATFORM_H
#define HEDDLE_OPENCL_PLATFORM_H

#include "opencl/api.h"

#define PLATFORM_VERSION "OpenCL 3.0 Heddle " HEDDLE_VERSION
#define OPENCL_3_0 CL_MAKE_VERSION(3, 0, 0)

/* Each is announced to programs and to the compiler. */
#define LANGUAGE_EXTENSIONS(X)              \
    X(cl_khr_byte_addressable_store)        \
    X(cl_khr_fp64)                          \
    X(cl_khr_global_int32_base_atomics)     \
    X(cl_khr_global_int32_extended_atomics) \
    X(cl_khr_local_int32_base_atomics)      \
    X(cl_khr_local_int32_extended_atomics)  \
    X(cl_khr_int64_base_atomics)            \
    X(cl_khr_int64_extended_atomics)        \
    X(cl_khr_subgroups)
#define LIBRARY_EXTENSIONS(X)  \
    X(cl_khr_subgroup_ballot)  \
    X(cl_khr_subgroup_shuffle) \
    X(cl_khr_subgroup_shuffle_relative)
#define LANGUAGE_FEATURES(X)                     \
    X(__opencl_c_atomic_order_acq_rel)           \
    X(__opencl_c_atomic_order_seq_cst)           \
    X(__opencl_c_atomic_scope_all_devices)       \
    X(__opencl_c_atomic_scope_device)            \
    X(__opencl_c_fp64)                           \
    X(__opencl_c_generic_address_space)          \
    X(__opencl_c_int64)                          \
    X(__opencl_c_program_scope_global_variables) \
    X(__opencl_c_subgroups)                      \
    X(__opencl_c_work_group_collective_functions)

enum {
    BUFFER_ALIGNMENT = 128, /* that of a long16 */
    QUEUE_PROPERTIES = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE,
};

struct _cl_platform_id {
    const cl_icd_dispatch *dispatch;
};

struct _cl_device_id {
    const cl_icd_dispatch *dispatch;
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

/* Half of the memory, since the data of a buffer mostly has a copy on the host. */
static inline uint64_t largest_buffer(void)
{
    return device_limits()->memory_bytes / 2 / BUFFER_ALIGNMENT * BUFFER_ALIGNMENT;
}

#define REQUIRE_DEVICE(handle) \
    REQUIRE((handle) == &the_device, CL_INVALID_DEVICE, "%p is not Heddle's device.", (void *)(handle))

/* For a list that may also be null and empty. */
cl_int check_device_list(cl_uint count, const cl_device_id *devices);

cl_device_type device_type(void);
cl_int answer_extensions(struct question question, bool with_versions);

#endif
