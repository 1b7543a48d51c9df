#include "opencl/kernel.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static void count_kernels(cl_program program, int change)
{
    pthread_mutex_lock(&programs_lock);
    program->kernel_count += (unsigned)change;
    pthread_mutex_unlock(&programs_lock);
}

static void destroy_kernel(void *object)
{
    cl_kernel kernel = object;
    free(kernel->arguments);
    free(kernel->values);
    free(atomic_load_explicit(&kernel->spare_launch, memory_order_acquire));
    count_kernels(kernel->program, -1);
    release(kernel->program);
}

/* Keeps the program from being built again until count_kernels undoes it. */
static cl_int pin_module(cl_program program, struct heddle_module **module)
{
    REQUIRE_PROGRAM(program);
    pthread_mutex_lock(&programs_lock);
    *module = program->build.status == CL_BUILD_SUCCESS ? program->build.module : NULL;
    program->kernel_count += *module != NULL;
    pthread_mutex_unlock(&programs_lock);
    REQUIRE(*module, CL_INVALID_PROGRAM_EXECUTABLE, "the program has not been built.");
    return CL_SUCCESS;
}

static cl_int create_kernel(cl_program program, struct heddle_kernel *code, cl_kernel *result)
{
    cl_kernel kernel = *result = object_create(KIND_KERNEL, sizeof *kernel, destroy_kernel);
    REQUIRE_MEMORY(kernel);
    count_kernels(program, 1);
    kernel->program = retain(program);
    kernel->code = code;
    kernel->info = heddle_kernel_describe(code);
    kernel->arguments = calloc(kernel->info->parameter_count + 1, sizeof *kernel->arguments);
    for (uint32_t i = 0; kernel->arguments && i < kernel->info->parameter_count; i++) {
        kernel->arguments[i].value_offset = kernel->value_bytes;
        if (kernel->info->parameters[i].is_by_address)
            kernel->value_bytes += roundup(kernel->info->parameters[i].bytes, HEDDLE_VALUE_ALIGNMENT);
    }
    kernel->values = calloc(kernel->value_bytes + 1, 1);
    if (kernel->arguments && kernel->values)
        return CL_SUCCESS;
    release(kernel);
    return REFUSAL(CL_OUT_OF_HOST_MEMORY, "the host has run out of memory.");
}

static cl_int create_named(cl_program program, struct heddle_module *module, const char *name,
                           cl_kernel *result)
{
    REQUIRE(name, CL_INVALID_VALUE, "the kernel's name is null.");
    struct heddle_kernel *code = heddle_module_kernel(module, name);
    REQUIRE(code && heddle_kernel_describe(code)->flags & HEDDLE_KERNEL_OPENCL, CL_INVALID_KERNEL_NAME,
            "the program has no kernel called '%s'.", name);
    return create_kernel(program, code, result);
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *status_place)
{
    cl_kernel kernel = NULL;
    struct heddle_module *module;
    cl_int status = pin_module(program, &module);
    if (status == CL_SUCCESS) {
        status = create_named(program, module, name, &kernel);
        count_kernels(program, -1);
    }
    return deliver(kernel, status, status_place);
}

static cl_int create_all(cl_program program, struct heddle_module *module, cl_uint room, cl_kernel *kernels,
                         cl_uint *count_place)
{
    cl_uint count = 0;
    while (kernel_in(module, count))
        count++;
    REQUIRE(!kernels || room >= count, CL_INVALID_VALUE,
            "the program has %u kernels, and there is room for %u.", count, room);
    for (cl_uint i = 0; kernels && i < count; i++) {
        cl_int status = create_kernel(program, kernel_in(module, i), &kernels[i]);
        if (status == CL_SUCCESS)
            continue;
        while (i-- > 0)
            release(kernels[i]);
        return status;
    }
    if (count_place)
        *count_place = count;
    return CL_SUCCESS;
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint room, cl_kernel *kernels, cl_uint *count)
{
    struct heddle_module *module;
    TRY(pin_module(program, &module));
    cl_int status = create_all(program, module, room, kernels, count);
    count_kernels(program, -1);
    return status;
}

static cl_int clone_kernel(cl_kernel original, cl_kernel *result)
{
    REQUIRE_KERNEL(original);
    TRY(create_kernel(original->program, original->code, result));
    memcpy((*result)->arguments, original->arguments,
           original->info->parameter_count * sizeof *original->arguments);
    memcpy((*result)->values, original->values, original->value_bytes);
    (*result)->reaches_host_memory = original->reaches_host_memory;
    return CL_SUCCESS;
}

cl_kernel clCloneKernel(cl_kernel original, cl_int *status_place)
{
    cl_kernel kernel = NULL;
    cl_int status = clone_kernel(original, &kernel);
    return deliver(kernel, status, status_place);
}

uint64_t local_argument_bytes(cl_kernel kernel)
{
    uint64_t total = 0;
    for (uint32_t i = 0; i < kernel->info->parameter_count; i++)
        if (kernel->info->parameters[i].space == HEDDLE_PARAMETER_SHARED)
            total =
                roundup(total, HEDDLE_VALUE_ALIGNMENT) + MIN(kernel->arguments[i].value, UINT64_C(1) << 48);
    return total;
}
