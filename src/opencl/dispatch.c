/* The table through which the loader calls the driver, and the answers for what the device lacks. */
#include <string.h>

#include "opencl/command_buffer.h"
#include "opencl/platform.h"
#include "opencl/svm.h"

/* Under the calling conventions of x86-64 and AArch64, a function may ignore arguments that it is passed. */
#define STAND_IN(function) (void *)(function)

static cl_int lacks_feature(void)
{
    return REFUSAL(CL_INVALID_OPERATION,
                   "the device has no pipes, queues of its own or sharing with graphics.");
}

static cl_int lacks_object(cl_mem handle)
{
    return REFUSAL(CL_INVALID_MEM_OBJECT, "%p is no pipe; the device has none.", (void *)handle);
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
MAKES_NOTHING(5, TWO_WORDS(a), TWO_WORDS(b), WORD(c))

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
    static const struct named_function functions[] = {
        {"clIcdGetPlatformIDsKHR", (void *)clIcdGetPlatformIDsKHR},
        {"clGetPlatformInfo", (void *)clGetPlatformInfo},
        {"clGetKernelSubGroupInfoKHR", (void *)clGetKernelSubGroupInfo},
        {"clCreateProgramWithILKHR", (void *)clCreateProgramWithIL},
        {"clCreateCommandQueueWithPropertiesKHR", (void *)clCreateCommandQueueWithProperties},
        {0},
    };
    static const struct named_function *const lists[] = {functions, unified_memory_functions,
                                                         command_buffer_functions};
    for (size_t i = 0; name && i < COUNT_OF(lists); i++)
        for (const struct named_function *entry = lists[i]; entry->name; entry++)
            if (strcmp(name, entry->name) == 0)
                return entry->function;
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
    OURS(clEnqueueReadImage),
    OURS(clEnqueueWriteImage),
    OURS(clEnqueueCopyImage),
    OURS(clEnqueueCopyImageToBuffer),
    OURS(clEnqueueCopyBufferToImage),
    OURS(clEnqueueNativeKernel),
    OURS(clEnqueueFillImage),
    OURS(clSVMFree),
    OURS(clEnqueueSVMFree),
    OURS(clEnqueueSVMMemcpy),
    OURS(clEnqueueSVMMemFill),
    OURS(clEnqueueSVMMap),
    OURS(clEnqueueSVMUnmap),
    OURS(clSetKernelArgSVMPointer),
    OURS(clSetKernelExecInfo),
    OURS(clEnqueueSVMMigrateMem),
    OURS(clSetProgramSpecializationConstant),
    OURS(clGetImageInfo),
    OURS(clRetainSampler),
    OURS(clReleaseSampler),
    OURS(clGetSamplerInfo),
    OURS(clSVMAlloc),
    OURS(clCreateSubDevices),
    OURS(clEnqueueMapImage),
    OURS(clCreateSamplerWithProperties),
    OURS(clCreateProgramWithIL),
    OURS(clCreateSampler),
    OURS(clCreateImage),
    OURS(clCreateImageWithProperties),
    OURS(clCreateImage2D),
    OURS(clCreateImage3D),

    .clSetCommandQueueProperty = STAND_IN(lacks_feature),
    .clGetGLObjectInfo = STAND_IN(lacks_feature),
    .clGetGLTextureInfo = STAND_IN(lacks_feature),
    .clEnqueueAcquireGLObjects = STAND_IN(lacks_feature),
    .clEnqueueReleaseGLObjects = STAND_IN(lacks_feature),
    .clGetGLContextInfoKHR = STAND_IN(lacks_feature),
    .clEnqueueAcquireEGLObjectsKHR = STAND_IN(lacks_feature),
    .clEnqueueReleaseEGLObjectsKHR = STAND_IN(lacks_feature),
    .clSetDefaultDeviceCommandQueue = STAND_IN(lacks_feature),
    .clSetProgramReleaseCallback = STAND_IN(lacks_feature),
    .clGetPipeInfo = STAND_IN(lacks_object),
    .clCreateSubDevicesEXT = STAND_IN(lacks_feature),
    .clCreateEventFromGLsyncKHR = STAND_IN(makes_nothing_2),
    .clCreateFromGLBuffer = STAND_IN(makes_nothing_3),
    .clCreateFromGLRenderbuffer = STAND_IN(makes_nothing_3),
    .clCreateEventFromEGLSyncKHR = STAND_IN(makes_nothing_3),
    .clCreateFromGLTexture2D = STAND_IN(makes_nothing_5),
    .clCreateFromGLTexture3D = STAND_IN(makes_nothing_5),
    .clCreateFromGLTexture = STAND_IN(makes_nothing_5),
    .clCreateFromEGLImageKHR = STAND_IN(makes_nothing_5),
    .clCreatePipe = STAND_IN(makes_nothing_5),
};

__attribute__((constructor)) static void publish_entry_points(void)
{
    dispatch_table = entry_points;
}
