#include "opencl/platform.h"

#include <stdio.h>
#include <string.h>

#include "base/settings.h"
#include "opencl/extensions.h"

struct _cl_platform_id the_platform = {&dispatch_table};
struct _cl_device_id the_device = {.object = {&dispatch_table, .references = 1, .kind = KIND_SUB_DEVICE}};

#define REQUIRE_PLATFORM(handle)                                                                         \
    REQUIRE(!(handle) || (handle) == &the_platform, CL_INVALID_PLATFORM, "%p is not Heddle's platform.", \
            (void *)(handle))

static cl_int check_room(cl_uint room, const void *list, const cl_uint *count)
{
    REQUIRE(room > 0 || !list, CL_INVALID_VALUE, "the list has room for 0 entries.");
    REQUIRE(list || count, CL_INVALID_VALUE, "neither the list nor its length is asked for.");
    return CL_SUCCESS;
}

HEDDLE_EXPORT cl_int clIcdGetPlatformIDsKHR(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    TRY(check_room(room, platforms, count));
    if (platforms)
        *platforms = &the_platform;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

/* A bad setting turns the log off too, and a platform with no device would explain nothing. */
static bool start_runtime(void)
{
    static atomic_flag has_complained = ATOMIC_FLAG_INIT;
    struct heddle_error error;
    if (heddle_runtime_start(&error))
        return true;
    if (!atomic_flag_test_and_set_explicit(&has_complained, memory_order_relaxed))
        fprintf(stderr, "heddle: %s\n", error.message);
    return false;
}

/* Every program's loader asks the platform, which must not start the runtime for that. */
cl_int answer_extensions(struct question question, bool with_versions, bool of_device)
{
    cl_name_version list[MOST_EXTENSIONS] = {{CL_MAKE_VERSION(1, 0, 0), "cl_khr_icd"}};
    size_t count = of_device ? list_extensions(OF_API | OF_LANGUAGE, list) : 1;
    if (with_versions)
        return answer(question, list, count * sizeof *list);
    char text[sizeof list], *end = text;
    for (size_t i = 0; i < count; i++)
        end = stpcpy(stpcpy(end, i ? " " : ""), list[i].name);
    return answer_text(question, text);
}

cl_int answer_features(struct question question)
{
    cl_name_version list[MOST_EXTENSIONS];
    return answer(question, list, list_extensions(IS_FEATURE, list) * sizeof *list);
}

HEDDLE_EXPORT cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t room,
                                       void *value, size_t *bytes)
{
    REQUIRE_PLATFORM(platform);
    struct question question = {room, value, bytes};
    switch (name) {
    case CL_PLATFORM_PROFILE:
        return answer_text(question, "FULL_PROFILE");
    case CL_PLATFORM_VERSION:
        return answer_text(question, PLATFORM_VERSION);
    case CL_PLATFORM_NUMERIC_VERSION:
        return ANSWER(question, cl_version, OPENCL_3_0);
    case CL_PLATFORM_NAME:
    case CL_PLATFORM_VENDOR:
        return answer_text(question, "Heddle");
    case CL_PLATFORM_EXTENSIONS:
    case CL_PLATFORM_EXTENSIONS_WITH_VERSION:
        return answer_extensions(question, name == CL_PLATFORM_EXTENSIONS_WITH_VERSION, false);
    case CL_PLATFORM_HOST_TIMER_RESOLUTION:
        return ANSWER(question, cl_ulong, 1);
    case CL_PLATFORM_ICD_SUFFIX_KHR:
        return answer_text(question, "HEDDLE");
    default:
        return refuse_question(name);
    }
}

static enum heddle_opencl_type chosen_type(void)
{
    if (device_limits()->kind == HEDDLE_DEVICE_GPU)
        return HEDDLE_OPENCL_GPU;
    return heddle_settings_get(&(struct heddle_error){0})->opencl_type;
}

cl_device_type device_type(void)
{
    return chosen_type() == HEDDLE_OPENCL_GPU ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU;
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *devices,
                      cl_uint *count)
{
    const cl_device_type known = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU |
                                 CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
    REQUIRE_PLATFORM(platform);
    REQUIRE(type == CL_DEVICE_TYPE_ALL || (type && !(type & ~known)), CL_INVALID_DEVICE_TYPE,
            "0x%lx is no device type.", type);
    TRY(check_room(room, devices, count));
    if (count)
        *count = 0;
    REQUIRE(start_runtime(), CL_DEVICE_NOT_FOUND, "the runtime does not start.");
    cl_device_type also = chosen_type() == HEDDLE_OPENCL_ANY ? CL_DEVICE_TYPE_GPU : 0;
    REQUIRE(type & (CL_DEVICE_TYPE_DEFAULT | device_type() | also), CL_DEVICE_NOT_FOUND,
            "Heddle's device is not of the type asked for. %s.",
            device_limits()->kind == HEDDLE_DEVICE_GPU
                ? "Unset HEDDLE_DEVICE to run on the CPU"
                : "HEDDLE_OPENCL_TYPE=any makes it answer as a GPU too");
    if (devices)
        *devices = &the_device;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

cl_int check_device_list(cl_uint count, const cl_device_id *devices)
{
    REQUIRE(!count == !devices, CL_INVALID_VALUE, "the list of devices and its length disagree.");
    for (cl_uint i = 0; i < count; i++)
        REQUIRE_DEVICE(devices[i]);
    return CL_SUCCESS;
}

cl_int clUnloadPlatformCompiler(cl_platform_id platform)
{
    REQUIRE(platform == &the_platform, CL_INVALID_PLATFORM, "%p is not Heddle's platform.", (void *)platform);
    return CL_SUCCESS;
}

cl_int clUnloadCompiler(void)
{
    return CL_SUCCESS;
}
