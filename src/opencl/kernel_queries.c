/* What a kernel says of itself, its arguments and its groups. */
#include <string.h>
#include <sys/param.h>

#include "opencl/kernel.h"
#include "opencl/platform.h"

cl_int clGetKernelInfo(cl_kernel kernel, cl_kernel_info name, size_t room, void *value, size_t *bytes)
{
    REQUIRE_KERNEL(kernel);
    struct question question = {room, value, bytes};
    switch (name) {
    case CL_KERNEL_FUNCTION_NAME:
        return answer_text(question, kernel->info->name);
    case CL_KERNEL_NUM_ARGS:
        return ANSWER(question, cl_uint, kernel->info->parameter_count);
    case CL_KERNEL_REFERENCE_COUNT:
        return ANSWER(question, cl_uint, count_references(kernel));
    case CL_KERNEL_CONTEXT:
        return ANSWER(question, cl_context, kernel->program->context);
    case CL_KERNEL_PROGRAM:
        return ANSWER(question, cl_program, kernel->program);
    case CL_KERNEL_ATTRIBUTES:
        return answer_text(question, kernel->info->attributes);
    default:
        return refuse_question(name);
    }
}

static cl_kernel_arg_type_qualifier qualifiers_in(const char *words)
{
    return (strstr(words, "const") ? CL_KERNEL_ARG_TYPE_CONST : 0) |
           (strstr(words, "restrict") ? CL_KERNEL_ARG_TYPE_RESTRICT : 0) |
           (strstr(words, "volatile") ? CL_KERNEL_ARG_TYPE_VOLATILE : 0);
}

cl_int clGetKernelArgInfo(cl_kernel kernel, cl_uint index, cl_kernel_arg_info name, size_t room, void *value,
                          size_t *bytes)
{
    static const cl_kernel_arg_address_qualifier spaces[] = {
        [HEDDLE_PARAMETER_VALUE] = CL_KERNEL_ARG_ADDRESS_PRIVATE,
        [HEDDLE_PARAMETER_GLOBAL] = CL_KERNEL_ARG_ADDRESS_GLOBAL,
        [HEDDLE_PARAMETER_CONSTANT] = CL_KERNEL_ARG_ADDRESS_CONSTANT,
        [HEDDLE_PARAMETER_SHARED] = CL_KERNEL_ARG_ADDRESS_LOCAL,
        [HEDDLE_PARAMETER_SAMPLER] = CL_KERNEL_ARG_ADDRESS_PRIVATE,
        [HEDDLE_PARAMETER_READ_IMAGE] = CL_KERNEL_ARG_ADDRESS_GLOBAL,
        [HEDDLE_PARAMETER_WRITE_IMAGE] = CL_KERNEL_ARG_ADDRESS_GLOBAL,
        [HEDDLE_PARAMETER_READ_WRITE_IMAGE] = CL_KERNEL_ARG_ADDRESS_GLOBAL,
    };
    REQUIRE_KERNEL(kernel);
    const struct heddle_kernel_info *info = kernel->info;
    REQUIRE(index < info->parameter_count, CL_INVALID_ARG_INDEX,
            "%s has %u arguments, so none has the index %u.", info->name, info->parameter_count, index);
    REQUIRE(!kernel->program->build.hides_arguments, CL_KERNEL_ARG_INFO_NOT_AVAILABLE,
            "the program's options lack -cl-kernel-arg-info.");
    const struct heddle_manifest_parameter *parameter = &info->parameters[index];
    struct question question = {room, value, bytes};
    switch (name) {
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
        return ANSWER(question, cl_kernel_arg_address_qualifier, spaces[parameter->space]);
    case CL_KERNEL_ARG_ACCESS_QUALIFIER:
        return ANSWER(question, cl_kernel_arg_access_qualifier,
                      parameter->space < HEDDLE_PARAMETER_READ_IMAGE
                          ? CL_KERNEL_ARG_ACCESS_NONE
                          : CL_KERNEL_ARG_ACCESS_READ_ONLY + parameter->space - HEDDLE_PARAMETER_READ_IMAGE);
    case CL_KERNEL_ARG_TYPE_NAME:
        return answer_text(question, info->text + parameter->type);
    case CL_KERNEL_ARG_TYPE_QUALIFIER:
        return ANSWER(question, cl_kernel_arg_type_qualifier,
                      qualifiers_in(info->text + parameter->qualifiers));
    case CL_KERNEL_ARG_NAME:
        return answer_text(question, info->text + parameter->name);
    default:
        return refuse_question(name);
    }
}

static size_t required_threads(cl_kernel kernel)
{
    const uint32_t *block = kernel->info->required_block;
    return (size_t)block[0] * block[1] * block[2];
}

static size_t most_threads(cl_kernel kernel)
{
    size_t limit = device_limits()->max_block_threads;
    return required_threads(kernel) ? MIN(required_threads(kernel), limit) : limit;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name,
                                size_t room, void *value, size_t *bytes)
{
    REQUIRE_KERNEL(kernel);
    if (device)
        REQUIRE_DEVICE(device);
    const struct heddle_kernel_info *info = kernel->info;
    const size_t required[] = {info->required_block[0], info->required_block[1], info->required_block[2]};
    struct question question = {room, value, bytes};
    switch (name) {
    case CL_KERNEL_WORK_GROUP_SIZE:
        return ANSWER(question, size_t, most_threads(kernel));
    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE:
        return answer(question, required, sizeof required);
    case CL_KERNEL_LOCAL_MEM_SIZE:
        return ANSWER(question, cl_ulong, info->shared_bytes + local_argument_bytes(kernel));
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
        return ANSWER(question, size_t, device_limits()->warp_size);
    case CL_KERNEL_SPILL_MEM_SIZE_INTEL:
        return ANSWER(question, cl_ulong, 0);
    case CL_KERNEL_PRIVATE_MEM_SIZE:
        return ANSWER(question, cl_ulong, info->private_bytes);
    default:
        return refuse_question(name);
    }
}

static cl_int answer_for_local_size(struct question question, cl_kernel kernel, bool counts,
                                    const size_t *local, size_t local_bytes)
{
    REQUIRE(local && local_bytes > 0 && local_bytes <= sizeof(size_t[3]) && local_bytes % sizeof *local == 0,
            CL_INVALID_VALUE, "the input is no local size of 1 to 3 dimensions.");
    size_t threads = 1, warp = sub_group_size_of(kernel->info);
    for (size_t i = 0; i < local_bytes / sizeof *local; i++)
        threads *= local[i];
    return ANSWER(question, size_t, counts ? howmany(threads, warp) : MIN(threads, warp));
}

static cl_int answer_for_count(struct question question, cl_kernel kernel, const size_t *count,
                               size_t count_bytes)
{
    REQUIRE(count && count_bytes == sizeof *count, CL_INVALID_VALUE, "the input is no number of sub-groups.");
    size_t warp = sub_group_size_of(kernel->info), local[3] = {0};
    const uint32_t *required = kernel->info->required_block;
    bool exists = required[0] ? *count == howmany(required_threads(kernel), warp)
                              : *count > 0 && *count <= most_threads(kernel) / warp;
    for (int i = 0; exists && i < 3; i++)
        local[i] = required[0] ? required[i] : 1 + (i == 0 ? *count * warp - 1 : 0);
    size_t dimensions = question.value ? MAX(MIN(question.room / sizeof *local, 3), 1) : 3;
    return answer(question, local, dimensions * sizeof *local);
}

cl_int clGetKernelSubGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_sub_group_info name,
                               size_t input_bytes, const void *input, size_t room, void *value, size_t *bytes)
{
    REQUIRE_KERNEL(kernel);
    if (device)
        REQUIRE_DEVICE(device);
    struct question question = {room, value, bytes};
    switch (name) {
    case CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE:
    case CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE:
        return answer_for_local_size(question, kernel, name == CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, input,
                                     input_bytes);
    case CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT:
        return answer_for_count(question, kernel, input, input_bytes);
    case CL_KERNEL_MAX_NUM_SUB_GROUPS:
        return ANSWER(question, size_t, howmany(most_threads(kernel), sub_group_size_of(kernel->info)));
    case CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL:
        return ANSWER(
            question, size_t,
            kernel->info->flags &HEDDLE_KERNEL_NAMES_SUB_GROUP_SIZE ? sub_group_size_of(kernel->info) : 0);
    case CL_KERNEL_COMPILE_NUM_SUB_GROUPS:
        return ANSWER(question, size_t, 0);
    default:
        return refuse_question(name);
    }
}
