/* What the device says of itself. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/machine.h"
#include "opencl/event.h"
#include "opencl/extensions.h"
#include "opencl/platform.h"
#include "runtime/source.h"

#define FLOATING_POINT                                                                         \
    (CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_FMA | CL_FP_ROUND_TO_ZERO | \
     CL_FP_ROUND_TO_INF)
#define ATOMICS                                                                                         \
    (CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_ORDER_ACQ_REL | CL_DEVICE_ATOMIC_ORDER_SEQ_CST | \
     CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP | CL_DEVICE_ATOMIC_SCOPE_DEVICE | CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES)

#define UNIFIED_MEMORY                                                                      \
    (CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL | CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL | \
     CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL |                                     \
     CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL)

/* Newer than the oldest headers that Heddle builds with. */
#define CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR 0x129A
#define CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT 0x4231
#define CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT 0x4232
#define CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT 0x4233
enum {
    GLOBAL_SUMS_AND_EXTREMES = 1 << 1 | 1 << 2,
    REAL_ATOMICS = GLOBAL_SUMS_AND_EXTREMES | GLOBAL_SUMS_AND_EXTREMES << 16
};

#define NUMBER(name, type, value) {CL_DEVICE_##name, sizeof(type), value}
#define VECTOR_WIDTH(type, value) NUMBER(PREFERRED_VECTOR_WIDTH_##type, cl_uint, value)
#define EMPTY_LIST(name) {CL_DEVICE_##name, 0, 0}

static const struct number {
    cl_device_info name;
    uint32_t bytes;
    uint64_t value;
} numbers[] = {
    NUMBER(NUMERIC_VERSION, cl_version, OPENCL_3_0),
    NUMBER(AVAILABLE, cl_bool, CL_TRUE),
    NUMBER(COMPILER_AVAILABLE, cl_bool, CL_TRUE),
    NUMBER(LINKER_AVAILABLE, cl_bool, CL_TRUE),
    NUMBER(ADDRESS_BITS, cl_uint, 64),
    NUMBER(ENDIAN_LITTLE, cl_bool, CL_TRUE),
    NUMBER(ERROR_CORRECTION_SUPPORT, cl_bool, CL_FALSE),
    NUMBER(QUEUE_ON_HOST_PROPERTIES, cl_command_queue_properties, QUEUE_PROPERTIES),
    NUMBER(PROFILING_TIMER_RESOLUTION, size_t, 1),
    NUMBER(PREFERRED_INTEROP_USER_SYNC, cl_bool, CL_TRUE),
    NUMBER(MAX_WORK_ITEM_DIMENSIONS, cl_uint, 3),
    NUMBER(NON_UNIFORM_WORK_GROUP_SUPPORT, cl_bool, CL_TRUE),
    NUMBER(WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, cl_bool, CL_TRUE),
    NUMBER(GENERIC_ADDRESS_SPACE_SUPPORT, cl_bool, CL_TRUE),
    NUMBER(SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, cl_bool, CL_TRUE),
    NUMBER(SINGLE_FP_CONFIG, cl_device_fp_config, FLOATING_POINT | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT),
    NUMBER(DOUBLE_FP_CONFIG, cl_device_fp_config, FLOATING_POINT),
    NUMBER(HALF_FP_CONFIG, cl_device_fp_config,
           CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_FMA),
    NUMBER(ATOMIC_MEMORY_CAPABILITIES, cl_device_atomic_capabilities, ATOMICS),
    NUMBER(ATOMIC_FENCE_CAPABILITIES, cl_device_atomic_capabilities,
           ATOMICS | CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM),
    NUMBER(PREFERRED_PLATFORM_ATOMIC_ALIGNMENT, cl_uint, 0),
    NUMBER(PREFERRED_GLOBAL_ATOMIC_ALIGNMENT, cl_uint, 0),
    NUMBER(PREFERRED_LOCAL_ATOMIC_ALIGNMENT, cl_uint, 0),

    /* The lanes are work-items, so scalar code is best. */
    VECTOR_WIDTH(CHAR, 1),
    VECTOR_WIDTH(SHORT, 1),
    VECTOR_WIDTH(INT, 1),
    VECTOR_WIDTH(LONG, 1),
    VECTOR_WIDTH(FLOAT, 1),
    VECTOR_WIDTH(DOUBLE, 1),
    VECTOR_WIDTH(HALF, 1),

    NUMBER(MEM_BASE_ADDR_ALIGN, cl_uint, 8 * BUFFER_ALIGNMENT),
    NUMBER(MIN_DATA_TYPE_ALIGN_SIZE, cl_uint, BUFFER_ALIGNMENT),
    NUMBER(GLOBAL_MEM_CACHE_TYPE, cl_device_mem_cache_type, CL_READ_WRITE_CACHE),
    /* Nothing enforces these six. Programs size their data by them. */
    NUMBER(MAX_GLOBAL_VARIABLE_SIZE, size_t, 16 << 20),
    NUMBER(GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, size_t, 16 << 20),
    NUMBER(MAX_PARAMETER_SIZE, size_t, 4096),
    NUMBER(MAX_CONSTANT_ARGS, cl_uint, 512),
    NUMBER(MAX_CONSTANT_BUFFER_SIZE, cl_ulong, 1 << 20),
    NUMBER(PRINTF_BUFFER_SIZE, size_t, 16 << 20),

    /* Those of extensions. */
    NUMBER(INTEGER_DOT_PRODUCT_CAPABILITIES_KHR, cl_bitfield,
           CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR |
               CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR),
    NUMBER(SINGLE_FP_ATOMIC_CAPABILITIES_EXT, cl_bitfield, REAL_ATOMICS),
    NUMBER(DOUBLE_FP_ATOMIC_CAPABILITIES_EXT, cl_bitfield, REAL_ATOMICS),
    NUMBER(HALF_FP_ATOMIC_CAPABILITIES_EXT, cl_bitfield, 0),
    NUMBER(COMMAND_BUFFER_CAPABILITIES_KHR, cl_bitfield, CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR),
    NUMBER(COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR, cl_bitfield, QUEUE_PROPERTIES),
    NUMBER(COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR, cl_bitfield, 0),
    NUMBER(LUID_VALID_KHR, cl_bool, CL_FALSE),
    NUMBER(LUID_KHR, cl_uchar[CL_LUID_SIZE_KHR], 0),
    NUMBER(NODE_MASK_KHR, cl_uint, 0),

    /* What the device lacks. */
    NUMBER(PIPE_SUPPORT, cl_bool, CL_FALSE),
    NUMBER(MAX_PIPE_ARGS, cl_uint, 0),
    NUMBER(PIPE_MAX_ACTIVE_RESERVATIONS, cl_uint, 0),
    NUMBER(PIPE_MAX_PACKET_SIZE, cl_uint, 0),
    NUMBER(DEVICE_ENQUEUE_CAPABILITIES, cl_device_device_enqueue_capabilities, 0),
    NUMBER(QUEUE_ON_DEVICE_PROPERTIES, cl_command_queue_properties, 0),
    NUMBER(QUEUE_ON_DEVICE_PREFERRED_SIZE, cl_uint, 0),
    NUMBER(QUEUE_ON_DEVICE_MAX_SIZE, cl_uint, 0),
    NUMBER(MAX_ON_DEVICE_QUEUES, cl_uint, 0),
    NUMBER(MAX_ON_DEVICE_EVENTS, cl_uint, 0),
    NUMBER(PARTITION_AFFINITY_DOMAIN, cl_device_affinity_domain, 0),
    EMPTY_LIST(BUILT_IN_KERNELS_WITH_VERSION),
};

/* On a GPU these are 0. */
static const struct number cpu_numbers[] = {
    NUMBER(IMAGE_SUPPORT, cl_bool, CL_TRUE),
    NUMBER(MAX_READ_IMAGE_ARGS, cl_uint, 128),
    NUMBER(MAX_WRITE_IMAGE_ARGS, cl_uint, 128),
    NUMBER(MAX_READ_WRITE_IMAGE_ARGS, cl_uint, 128),
    NUMBER(MAX_SAMPLERS, cl_uint, 128),
    NUMBER(IMAGE2D_MAX_WIDTH, size_t, LONGEST_PLANE_SIDE),
    NUMBER(IMAGE2D_MAX_HEIGHT, size_t, LONGEST_PLANE_SIDE),
    NUMBER(IMAGE3D_MAX_WIDTH, size_t, LONGEST_VOLUME_SIDE),
    NUMBER(IMAGE3D_MAX_HEIGHT, size_t, LONGEST_VOLUME_SIDE),
    NUMBER(IMAGE3D_MAX_DEPTH, size_t, LONGEST_VOLUME_SIDE),
    NUMBER(IMAGE_MAX_BUFFER_SIZE, size_t, LONGEST_IMAGE_BUFFER),
    NUMBER(IMAGE_MAX_ARRAY_SIZE, size_t, MOST_LAYERS),
    NUMBER(IMAGE_PITCH_ALIGNMENT, cl_uint, 1),
    NUMBER(IMAGE_BASE_ADDRESS_ALIGNMENT, cl_uint, 1),
    NUMBER(SVM_CAPABILITIES, cl_device_svm_capabilities,
           CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_BUFFER |
               CL_DEVICE_SVM_FINE_GRAIN_SYSTEM | CL_DEVICE_SVM_ATOMICS),
    NUMBER(HOST_MEM_CAPABILITIES_INTEL, cl_bitfield, UNIFIED_MEMORY),
    NUMBER(DEVICE_MEM_CAPABILITIES_INTEL, cl_bitfield, UNIFIED_MEMORY),
    NUMBER(SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL, cl_bitfield, UNIFIED_MEMORY),
    NUMBER(CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL, cl_bitfield, UNIFIED_MEMORY),
    NUMBER(SHARED_SYSTEM_MEM_CAPABILITIES_INTEL, cl_bitfield, UNIFIED_MEMORY),
};

static const struct {
    cl_device_info name;
    const char *text;
} texts[] = {
    {CL_DEVICE_VENDOR, "Heddle"},
    {CL_DEVICE_PROFILE, "FULL_PROFILE"},
    {CL_DEVICE_VERSION, PLATFORM_VERSION},
    {CL_DRIVER_VERSION, HEDDLE_VERSION},
    /* The newest version with no optional features, as the specification asks. */
    {CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 1.2 Heddle"},
    /* The form that says that it has passed none. */
    {CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED, "v0000-01-01-00"},
    {CL_DEVICE_BUILT_IN_KERNELS, ""},
};

static cl_uint cpu_megahertz(void)
{
    FILE *file = fopen("/proc/cpuinfo", "re");
    char line[256];
    cl_uint megahertz = 0;
    while (file && !megahertz && fgets(line, sizeof line, file))
        if (strncmp(line, "cpu MHz", strlen("cpu MHz")) == 0)
            megahertz = (cl_uint)strtoul(line + strcspn(line, "0123456789"), NULL, 10);
    if (file)
        fclose(file);
    return megahertz;
}

static cl_uint vendor_id(bool is_gpu)
{
    enum { PCI_VENDOR_NVIDIA = 0x10de };
    return is_gpu ? PCI_VENDOR_NVIDIA : machine_vendor();
}

/* Programs build the name of a type from it, and OpenCL C has no vector of more than 16. */
static cl_uint native_width(size_t element_bytes)
{
    enum { WIDEST_TYPE = 16 };
    return MIN(MAX(device_limits()->vector_bytes / element_bytes, 1), WIDEST_TYPE);
}

static cl_int answer_for_hardware(struct question question, cl_device_info name)
{
    enum { CPU_CACHE_LINE_BYTES = 64, GPU_CACHE_LINE_BYTES = 128 };
    const struct heddle_device_info *device = device_limits();
    switch (name) {
    case CL_DEVICE_VENDOR_ID:
        return ANSWER(question, cl_uint, vendor_id(device->kind == HEDDLE_DEVICE_GPU));
    case CL_DEVICE_MAX_CLOCK_FREQUENCY:
        return ANSWER(question, cl_uint,
                      device->kind == HEDDLE_DEVICE_GPU ? device->clock_megahertz : cpu_megahertz());
    case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE:
        return ANSWER(question, cl_ulong,
                      device->kind == HEDDLE_DEVICE_GPU ? device->cache_bytes
                                                        : (cl_ulong)MAX(sysconf(_SC_LEVEL3_CACHE_SIZE), 0));
    case CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE:
        return ANSWER(question, cl_uint,
                      device->kind == HEDDLE_DEVICE_GPU ? GPU_CACHE_LINE_BYTES : CPU_CACHE_LINE_BYTES);
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR:
        return ANSWER(question, cl_uint, native_width(sizeof(cl_char)));
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT:
        return ANSWER(question, cl_uint, native_width(sizeof(cl_short)));
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_INT:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT:
        return ANSWER(question, cl_uint, native_width(sizeof(cl_int)));
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE:
        return ANSWER(question, cl_uint, native_width(sizeof(cl_long)));
    case CL_DEVICE_HOST_UNIFIED_MEMORY:
        return ANSWER(question, cl_bool, device->is_host_addressable);
    case CL_DEVICE_LOCAL_MEM_TYPE:
        return ANSWER(question, cl_device_local_mem_type,
                      device->kind == HEDDLE_DEVICE_GPU ? CL_LOCAL : CL_GLOBAL);
    default:
        return refuse_question(name);
    }
}

static cl_int answer_limit(struct question question, cl_device_info name)
{
    const struct heddle_device_info *limits = device_limits();
    const size_t sizes[] = {limits->max_block[0], limits->max_block[1], limits->max_block[2]};
    switch (name) {
    case CL_DEVICE_NAME:
        return answer_text(question, limits->name);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        return answer(question, sizes, sizeof sizes);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
        return ANSWER(question, size_t, limits->max_block_threads);
    case CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
        return ANSWER(question, size_t, limits->warp_size);
    case CL_DEVICE_MAX_NUM_SUB_GROUPS:
        return ANSWER(question, cl_uint,
                      limits->max_block_threads / (is_cpu() ? LEAST_SUB_GROUP_SIZE : limits->warp_size));
    case CL_DEVICE_LOCAL_MEM_SIZE:
        return ANSWER(question, cl_ulong, local_memory_bytes());
    case CL_DEVICE_GLOBAL_MEM_SIZE:
        return ANSWER(question, cl_ulong, limits->memory_bytes);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
        return ANSWER(question, cl_ulong, largest_buffer());
    case CL_DEVICE_EXECUTION_CAPABILITIES:
        return ANSWER(question, cl_device_exec_capabilities,
                      CL_EXEC_KERNEL | (is_cpu() ? CL_EXEC_NATIVE_KERNEL : 0));
    default:
        return answer_for_hardware(question, name);
    }
}

static cl_int answer_for_il(struct question question, bool with_versions)
{
    enum { SPIRV_VERSIONS = 5 };
    cl_name_version list[SPIRV_VERSIONS];
    for (cl_uint minor = 0; minor < SPIRV_VERSIONS; minor++)
        list[minor] = (cl_name_version){CL_MAKE_VERSION(1, minor, 0), "SPIR-V"};
    if (with_versions)
        return answer(question, list, heddle_spirv_translator() ? sizeof list : 0);
    return answer_text(
        question, heddle_spirv_translator() ? "SPIR-V_1.0 SPIR-V_1.1 SPIR-V_1.2 SPIR-V_1.3 SPIR-V_1.4" : "");
}

/* The same for each run on such a machine. */
static cl_int answer_uuid(struct question question, const char *text)
{
    XXH128_hash_t hash = XXH3_128bits(text, strlen(text));
    return answer(question, &hash, CL_UUID_SIZE_KHR);
}

static cl_int answer_for_extension(struct question question, cl_device_info name)
{
    const size_t sizes[] = {LEAST_SUB_GROUP_SIZE, 16, 32, 64};
    switch (name) {
    case CL_DEVICE_IL_VERSION:
    case CL_DEVICE_ILS_WITH_VERSION:
        return answer_for_il(question, name == CL_DEVICE_ILS_WITH_VERSION);
    case CL_DEVICE_UUID_KHR:
        return answer_uuid(question, device_limits()->name);
    case CL_DRIVER_UUID_KHR:
        return answer_uuid(question, PLATFORM_VERSION);
    case CL_DEVICE_SUB_GROUP_SIZES_INTEL:
        return answer(question, sizes,
                      sizeof sizes - (device_limits()->warp_size < sizes[3] ? sizeof *sizes : 0));
    case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR:
    case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR:
        return ANSWER(question, cl_device_integer_dot_product_acceleration_properties_khr, 0);
    default:
        return answer_limit(question, name);
    }
}

static cl_int answer_for_part(struct question question, cl_device_id device, cl_device_info name)
{
    static const cl_device_partition_property ways[] = {CL_DEVICE_PARTITION_EQUALLY,
                                                        CL_DEVICE_PARTITION_BY_COUNTS},
                                              none = 0;
    bool is_divisible = is_cpu() && workers_of(device) > 1;
    switch (name) {
    case CL_DEVICE_MAX_COMPUTE_UNITS:
        return ANSWER(question, cl_uint, workers_of(device));
    case CL_DEVICE_REFERENCE_COUNT:
        return ANSWER(question, cl_uint, device->parent ? count_references(device) : 1);
    case CL_DEVICE_PARENT_DEVICE:
        return ANSWER(question, cl_device_id, device->parent);
    case CL_DEVICE_PARTITION_MAX_SUB_DEVICES:
        return ANSWER(question, cl_uint, is_divisible ? workers_of(device) : 0);
    case CL_DEVICE_PARTITION_PROPERTIES:
        return is_divisible ? answer(question, ways, sizeof ways) : answer(question, &none, sizeof none);
    case CL_DEVICE_PARTITION_TYPE:
        return device->parent ? answer(question, device->partition.list, device->partition.bytes)
                              : answer(question, &none, sizeof none);
    default:
        return answer_for_extension(question, name);
    }
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t room, void *value, size_t *bytes)
{
    static const cl_name_version languages[] = {{CL_MAKE_VERSION(1, 0, 0), "OpenCL C"},
                                                {CL_MAKE_VERSION(1, 1, 0), "OpenCL C"},
                                                {CL_MAKE_VERSION(1, 2, 0), "OpenCL C"},
                                                {OPENCL_3_0, "OpenCL C"}};
    REQUIRE_DEVICE(device);
    struct question question = {room, value, bytes};
    /* The low bytes of a number come first. */
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (numbers[i].name == name)
            return answer(question, &numbers[i].value, numbers[i].bytes);
    for (size_t i = 0; i < COUNT_OF(cpu_numbers); i++)
        if (cpu_numbers[i].name == name)
            return answer(question, &(uint64_t){is_cpu() ? cpu_numbers[i].value : 0}, cpu_numbers[i].bytes);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (texts[i].name == name)
            return answer_text(question, texts[i].text);
    switch (name) {
    case CL_DEVICE_TYPE:
        return ANSWER(question, cl_device_type, device_type());
    case CL_DEVICE_PLATFORM:
        return ANSWER(question, cl_platform_id, &the_platform);
    case CL_DEVICE_EXTENSIONS:
    case CL_DEVICE_EXTENSIONS_WITH_VERSION:
        return answer_extensions(question, name == CL_DEVICE_EXTENSIONS_WITH_VERSION, true);
    case CL_DEVICE_OPENCL_C_FEATURES:
        return answer_features(question);
    case CL_DEVICE_OPENCL_C_ALL_VERSIONS:
        return answer(question, languages, sizeof languages);
    default:
        return answer_for_part(question, device, name);
    }
}

cl_int clGetHostTimer(cl_device_id device, cl_ulong *host_time)
{
    REQUIRE_DEVICE(device);
    REQUIRE(host_time, CL_INVALID_VALUE, "the place for the time is null.");
    *host_time = nanoseconds_now();
    return CL_SUCCESS;
}

cl_int clGetDeviceAndHostTimer(cl_device_id device, cl_ulong *device_time, cl_ulong *host_time)
{
    TRY(clGetHostTimer(device, device_time));
    REQUIRE(host_time, CL_INVALID_VALUE, "the place for the time is null.");
    *host_time = *device_time;
    return CL_SUCCESS;
}
