/* Sets what a kernel's launches get. */
#include <string.h>

#include "opencl/image.h"
#include "opencl/kernel.h"
#include "opencl/sampler.h"

static cl_int set_buffer(cl_kernel kernel, struct argument *argument, cl_mem buffer)
{
    if (buffer) {
        REQUIRE_BUFFER(buffer);
        REQUIRE(buffer->context == kernel->program->context, CL_INVALID_MEM_OBJECT,
                "the buffer is of another context than the kernel.");
    }
    argument->buffer = buffer;
    argument->value = buffer ? (uintptr_t)buffer->memory : 0;
    return CL_SUCCESS;
}

static cl_int set_image(cl_kernel kernel, struct argument *argument, enum heddle_parameter_space space,
                        cl_mem image)
{
    REQUIRE_IMAGE(image);
    REQUIRE(image->context == kernel->program->context, CL_INVALID_MEM_OBJECT,
            "the image is of another context than the kernel.");
    REQUIRE(!(space == HEDDLE_PARAMETER_READ_IMAGE && image->flags & CL_MEM_WRITE_ONLY) &&
                !(space == HEDDLE_PARAMETER_WRITE_IMAGE && image->flags & CL_MEM_READ_ONLY),
            CL_INVALID_ARG_VALUE, "the image's flags forbid what the kernel does with it.");
    argument->buffer = image;
    argument->value = slot_of_image(image);
    return CL_SUCCESS;
}

static cl_int set_handle(cl_kernel kernel, struct argument *argument, enum heddle_parameter_space space,
                         const void *value)
{
    void *handle = NULL;
    if (value)
        memcpy((void *)&handle, value, sizeof handle);
    if (space >= HEDDLE_PARAMETER_READ_IMAGE)
        return set_image(kernel, argument, space, handle);
    if (space != HEDDLE_PARAMETER_SAMPLER)
        return set_buffer(kernel, argument, handle);
    REQUIRE_SAMPLER(handle);
    argument->value = slot_of_sampler(handle);
    return CL_SUCCESS;
}

static cl_int check_index(cl_kernel kernel, cl_uint index)
{
    REQUIRE_KERNEL(kernel);
    const struct heddle_kernel_info *info = kernel->info;
    REQUIRE(index < info->parameter_count, CL_INVALID_ARG_INDEX,
            "%s has %u arguments, so none has the index %u.", info->name, info->parameter_count, index);
    return CL_SUCCESS;
}

static bool is_pointer(const struct heddle_manifest_parameter *parameter)
{
    return parameter->space == HEDDLE_PARAMETER_GLOBAL || parameter->space == HEDDLE_PARAMETER_CONSTANT;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t bytes, const void *value)
{
    TRY(check_index(kernel, index));
    const struct heddle_kernel_info *info = kernel->info;
    const struct heddle_manifest_parameter *parameter = &info->parameters[index];
    const char *name = info->text + parameter->name;
    struct argument *argument = &kernel->arguments[index];
    if (parameter->space == HEDDLE_PARAMETER_SHARED) {
        REQUIRE(!value, CL_INVALID_ARG_VALUE, "the argument %s of %s is local, and takes only a size.", name,
                info->name);
        REQUIRE(bytes > 0, CL_INVALID_ARG_SIZE, "the local argument %s of %s has a size of 0.", name,
                info->name);
        argument->value = bytes;
    } else {
        REQUIRE(value || is_pointer(parameter) || parameter->space == HEDDLE_PARAMETER_SAMPLER,
                CL_INVALID_ARG_VALUE, "the value of the argument %s of %s is null.", name, info->name);
        REQUIRE(bytes == parameter->bytes, CL_INVALID_ARG_SIZE,
                "the argument %s of %s has %lu bytes, not %zu.", name, info->name, parameter->bytes, bytes);
        if (parameter->space != HEDDLE_PARAMETER_VALUE)
            TRY(set_handle(kernel, argument, parameter->space, value));
        else
            memcpy(parameter->is_by_address ? kernel->values + argument->value_offset
                                            : (char *)&argument->value,
                   value, bytes);
    }
    argument->is_set = true;
    argument->is_foreign = false;
    return CL_SUCCESS;
}

cl_int clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint index, const void *pointer)
{
    TRY(check_index(kernel, index));
    REQUIRE_CPU("shared virtual memory");
    const struct heddle_manifest_parameter *parameter = &kernel->info->parameters[index];
    REQUIRE(is_pointer(parameter), CL_INVALID_ARG_VALUE,
            "the argument %s of %s is no global or constant pointer.", kernel->info->text + parameter->name,
            kernel->info->name);
    /* Only the checker asks. */
    bool is_foreign =
        pointer && device_limits()->checks && !heddle_memory_find(pointer, &(struct heddle_allocation){0});
    kernel->arguments[index] =
        (struct argument){.is_set = true, .is_foreign = is_foreign, .value = (uintptr_t)pointer};
    return CL_SUCCESS;
}

/* A kernel reaches all memory anyway. */
cl_int clSetKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info name, size_t bytes, const void *value)
{
    REQUIRE_KERNEL(kernel);
    REQUIRE_CPU("shared virtual memory");
    switch (name) {
    case CL_KERNEL_EXEC_INFO_SVM_PTRS:
    case CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL:
        REQUIRE((value || !bytes) && bytes % sizeof(void *) == 0, CL_INVALID_VALUE,
                "the value is no list of pointers.");
        return CL_SUCCESS;
    case CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM:
    case CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL:
    case CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL:
    case CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL:
        REQUIRE(value && bytes == sizeof(cl_bool), CL_INVALID_VALUE, "the value is no cl_bool.");
        if (name == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM)
            kernel->reaches_host_memory = *(const cl_bool *)value;
        return CL_SUCCESS;
    default:
        return REFUSAL(CL_INVALID_VALUE, "a kernel has no setting 0x%04x.", name);
    }
}
