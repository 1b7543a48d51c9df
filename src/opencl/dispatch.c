/* The table through which the loader calls the driver, and the answers for what the device lacks. */
#include <string.h>

#include "opencl/object.h"
#include "opencl/platform.h"

/* Under the x86-64 calling convention a function may ignore arguments that it is passed. */
#define STAND_IN(function) (void *)(function)

static cl_int lacks_feature(void)
{
    return REFUSAL(CL_INVALID_OPERATION,
                   "the device has no images, samplers, pipes, shared virtual memory, native "
                   "kernels, queues of its own, intermediate language or sharing with graphics.");
}

static cl_int lacks_object(cl_mem handle)
{
    return REFUSAL(CL_INVALID_MEM_OBJECT, "%p is no image or pipe; the device has none.", (void *)handle);
}

static cl_int lacks_sampler(cl_sampler handle)
{
    return REFUSAL(CL_INVALID_SAMPLER, "%p is no sampler; the device has none.", (void *)handle);
}

static cl_int lacks_sub_devices(cl_device_id device)
{
    REQUIRE_DEVICE(device);
    return REFUSAL(CL_INVALID_VALUE, "the device cannot be partitioned.");
}

static void *lacks_shared_memory(void)
{
    lacks_feature();
    return NULL;
}

/* For a function that makes an object, and has `count` arguments before the place for its status. */
#define MAKES_NOTHING(count, ...)                                         \
    static void *makes_nothing_##count(__VA_ARGS__, cl_int *status_place) \
    {                                                                     \
        return deliver(NULL, lacks_feature(), status_place);              \
    }
#define TWO_WORDS(a) size_t a##0 __attribute__((unused)), size_t a##1 __attribute__((unused))
#define WORD(a) size_t a __attribute__((unused))

MAKES_NOTHING(2, TWO_WORDS(a))
MAKES_NOTHING(3, TWO_WORDS(a), WORD(b))
MAKES_NOTHING(4, TWO_WORDS(a), TWO_WORDS(b))
MAKES_NOTHING(5, TWO_WORDS(a), TWO_WORDS(b), WORD(c))
MAKES_NOTHING(6, TWO_WORDS(a), TWO_WORDS(b), TWO_WORDS(c))
MAKES_NOTHING(7, TWO_WORDS(a), TWO_WORDS(b), TWO_WORDS(c), WORD(d))
MAKES_NOTHING(9, TWO_WORDS(a), TWO_WORDS(b), TWO_WORDS(c), TWO_WORDS(d), WORD(e))
MAKES_NOTHING(11, TWO_WORDS(a), TWO_WORDS(b), TWO_WORDS(c), TWO_WORDS(d), TWO_WORDS(e), WORD(f))

cl_int clGetSupportedImageFormats(cl_context context, cl_mem_flags flags, cl_mem_object_type type,
                                  cl_uint room, cl_image_format *formats, cl_uint *count)
{
    (void)flags, (void)type;
    REQUIRE_CONTEXT(context);
    REQUIRE(room > 0 || !formats, CL_INVALID_VALUE, "the list has room for 0 entries.");
    if (count)
        *count = 0;
    return CL_SUCCESS;
}

static cl_int refuse_built_in_kernels(cl_context context, cl_uint count, const cl_device_id *devices)
{
    REQUIRE_CONTEXT(context);
    TRY(check_device_list(count, devices));
    return REFUSAL(CL_INVALID_VALUE, "the device has no built-in kernels.");
}

cl_program clCreateProgramWithBuiltInKernels(cl_context context, cl_uint count, const cl_device_id *devices,
                                             const char *names, cl_int *status_place)
{
    (void)names;
    return deliver(NULL, refuse_built_in_kernels(context, count, devices), status_place);
}

#define OURS(name) .name = name

HEDDLE_EXPORT void *clGetExtensionFunctionAddress(const char *name)
{
    static const struct {
        const char *name;
        void *function;
    } functions[] = {
        {"clIcdGetPlatformIDsKHR", (void *)clIcdGetPlatformIDsKHR},
        {"clGetPlatformInfo", (void *)clGetPlatformInfo},
        {"clGetKernelSubGroupInfoKHR", (void *)clGetKernelSubGroupInfo},
    };
    for (size_t i = 0; name && i < COUNT_OF(functions); i++)
        if (strcmp(name, functions[i].name) == 0)
            return functions[i].function;
    return NULL;
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name)
{
    return platform == &the_platform ? clGetExtensionFunctionAddress(name) : NULL;
}

static const cl_icd_dispatch entry_points = {
    .clGetPlatformIDs = clIcdGetPlatformIDsKHR,
    .clGetKernelSubGroupInfoKHR = clGetKernelSubGroupInfo,
    .clRetainDeviceEXT = clRetainDevice,
    .clReleaseDeviceEXT = clReleaseDevice,
    OURS(clGetPlatformInfo),
    OURS(clGetDeviceIDs),
    OURS(clGetDeviceInfo),
    OURS(clCreateContext),
    OURS(clCreateContextFromType),
    OURS(clRetainContext),
    OURS(clReleaseContext),
    OURS(clGetContextInfo),
    OURS(clCreateCommandQueue),
    OURS(clRetainCommandQueue),
    OURS(clReleaseCommandQueue),
    OURS(clGetCommandQueueInfo),
    OURS(clCreateBuffer),
    OURS(clRetainMemObject),
    OURS(clReleaseMemObject),
    OURS(clGetSupportedImageFormats),
    OURS(clGetMemObjectInfo),
    OURS(clCreateProgramWithSource),
    OURS(clCreateProgramWithBinary),
    OURS(clRetainProgram),
    OURS(clReleaseProgram),
    OURS(clBuildProgram),
    OURS(clUnloadCompiler),
    OURS(clGetProgramInfo),
    OURS(clGetProgramBuildInfo),
    OURS(clCreateKernel),
    OURS(clCreateKernelsInProgram),
    OURS(clRetainKernel),
    OURS(clReleaseKernel),
    OURS(clSetKernelArg),
    OURS(clGetKernelInfo),
    OURS(clGetKernelWorkGroupInfo),
    OURS(clWaitForEvents),
    OURS(clGetEventInfo),
    OURS(clRetainEvent),
    OURS(clReleaseEvent),
    OURS(clGetEventProfilingInfo),
    OURS(clFlush),
    OURS(clFinish),
    OURS(clEnqueueReadBuffer),
    OURS(clEnqueueWriteBuffer),
    OURS(clEnqueueCopyBuffer),
    OURS(clEnqueueMapBuffer),
    OURS(clEnqueueUnmapMemObject),
    OURS(clEnqueueNDRangeKernel),
    OURS(clEnqueueTask),
    OURS(clEnqueueMarker),
    OURS(clEnqueueWaitForEvents),
    OURS(clEnqueueBarrier),
    OURS(clGetExtensionFunctionAddress),
    OURS(clSetEventCallback),
    OURS(clCreateSubBuffer),
    OURS(clSetMemObjectDestructorCallback),
    OURS(clCreateUserEvent),
    OURS(clSetUserEventStatus),
    OURS(clEnqueueReadBufferRect),
    OURS(clEnqueueWriteBufferRect),
    OURS(clEnqueueCopyBufferRect),
    OURS(clRetainDevice),
    OURS(clReleaseDevice),
    OURS(clCreateProgramWithBuiltInKernels),
    OURS(clCompileProgram),
    OURS(clLinkProgram),
    OURS(clUnloadPlatformCompiler),
    OURS(clGetKernelArgInfo),
    OURS(clEnqueueFillBuffer),
    OURS(clEnqueueMigrateMemObjects),
    OURS(clEnqueueMarkerWithWaitList),
    OURS(clEnqueueBarrierWithWaitList),
    OURS(clGetExtensionFunctionAddressForPlatform),
    OURS(clCreateCommandQueueWithProperties),
    OURS(clCloneKernel),
    OURS(clGetDeviceAndHostTimer),
    OURS(clGetHostTimer),
    OURS(clGetKernelSubGroupInfo),
    OURS(clCreateBufferWithProperties),
    OURS(clSetContextDestructorCallback),

    .clSetCommandQueueProperty = STAND_IN(lacks_feature),
    .clEnqueueReadImage = STAND_IN(lacks_feature),
    .clEnqueueWriteImage = STAND_IN(lacks_feature),
    .clEnqueueCopyImage = STAND_IN(lacks_feature),
    .clEnqueueCopyImageToBuffer = STAND_IN(lacks_feature),
    .clEnqueueCopyBufferToImage = STAND_IN(lacks_feature),
    .clEnqueueNativeKernel = STAND_IN(lacks_feature),
    .clGetGLObjectInfo = STAND_IN(lacks_feature),
    .clGetGLTextureInfo = STAND_IN(lacks_feature),
    .clEnqueueAcquireGLObjects = STAND_IN(lacks_feature),
    .clEnqueueReleaseGLObjects = STAND_IN(lacks_feature),
    .clGetGLContextInfoKHR = STAND_IN(lacks_feature),
    .clEnqueueFillImage = STAND_IN(lacks_feature),
    .clEnqueueAcquireEGLObjectsKHR = STAND_IN(lacks_feature),
    .clEnqueueReleaseEGLObjectsKHR = STAND_IN(lacks_feature),
    .clSVMFree = STAND_IN(lacks_feature),
    .clEnqueueSVMFree = STAND_IN(lacks_feature),
    .clEnqueueSVMMemcpy = STAND_IN(lacks_feature),
    .clEnqueueSVMMemFill = STAND_IN(lacks_feature),
    .clEnqueueSVMMap = STAND_IN(lacks_feature),
    .clEnqueueSVMUnmap = STAND_IN(lacks_feature),
    .clSetKernelArgSVMPointer = STAND_IN(lacks_feature),
    .clSetKernelExecInfo = STAND_IN(lacks_feature),
    .clEnqueueSVMMigrateMem = STAND_IN(lacks_feature),
    .clSetDefaultDeviceCommandQueue = STAND_IN(lacks_feature),
    .clSetProgramReleaseCallback = STAND_IN(lacks_feature),
    .clSetProgramSpecializationConstant = STAND_IN(lacks_feature),
    .clGetImageInfo = STAND_IN(lacks_object),
    .clGetPipeInfo = STAND_IN(lacks_object),
    .clRetainSampler = STAND_IN(lacks_sampler),
    .clReleaseSampler = STAND_IN(lacks_sampler),
    .clGetSamplerInfo = STAND_IN(lacks_sampler),
    .clSVMAlloc = STAND_IN(lacks_shared_memory),
    .clCreateSubDevicesEXT = STAND_IN(lacks_sub_devices),
    .clCreateSubDevices = STAND_IN(lacks_sub_devices),
    .clEnqueueMapImage = STAND_IN(makes_nothing_11),
    .clCreateEventFromGLsyncKHR = STAND_IN(makes_nothing_2),
    .clCreateSamplerWithProperties = STAND_IN(makes_nothing_2),
    .clCreateFromGLBuffer = STAND_IN(makes_nothing_3),
    .clCreateFromGLRenderbuffer = STAND_IN(makes_nothing_3),
    .clCreateEventFromEGLSyncKHR = STAND_IN(makes_nothing_3),
    .clCreateProgramWithIL = STAND_IN(makes_nothing_3),
    .clCreateSampler = STAND_IN(makes_nothing_4),
    .clCreateFromGLTexture2D = STAND_IN(makes_nothing_5),
    .clCreateFromGLTexture3D = STAND_IN(makes_nothing_5),
    .clCreateImage = STAND_IN(makes_nothing_5),
    .clCreateFromGLTexture = STAND_IN(makes_nothing_5),
    .clCreateFromEGLImageKHR = STAND_IN(makes_nothing_5),
    .clCreatePipe = STAND_IN(makes_nothing_5),
    .clCreateImageWithProperties = STAND_IN(makes_nothing_6),
    .clCreateImage2D = STAND_IN(makes_nothing_7),
    .clCreateImage3D = STAND_IN(makes_nothing_9),
};

__attribute__((constructor)) static void publish_entry_points(void)
{
    dispatch_table = entry_points;
}
