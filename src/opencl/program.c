#include "opencl/program.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "opencl/platform.h"
#include "opencl/spirv.h"
#include "runtime/source.h"

pthread_mutex_t programs_lock = PTHREAD_MUTEX_INITIALIZER;

void build_free(struct build *build)
{
    struct heddle_error error;
    if (build->module && !heddle_module_unload(build->module, &error))
        heddle_log("%s", error.message);
    free(build->options);
    free(build->log);
    free(build->bitcode);
}

static void destroy_program(void *object)
{
    cl_program program = object;
    build_free(&program->build);
    free(program->source);
    free(program->spirv);
    free(program->specialized);
    release(program->context);
}

cl_program program_create(cl_context context)
{
    cl_program program = object_create(KIND_PROGRAM, sizeof *program, destroy_program);
    if (program) {
        program->context = retain(context);
        program->build.status = CL_BUILD_NONE;
    }
    return program;
}

/* Each string may be a whole file, with a byte-order mark, and a length that counts the final zero. */
static char *join_sources(cl_uint count, const char **strings, const size_t *lengths)
{
    static const char mark[] = "\xef\xbb\xbf";
    char *source = NULL;
    size_t bytes;
    FILE *stream = open_memstream(&source, &bytes);
    bool is_whole = stream;
    for (cl_uint i = 0; is_whole && i < count; i++) {
        size_t length = lengths && lengths[i] ? strnlen(strings[i], lengths[i]) : strlen(strings[i]);
        size_t skipped =
            length >= strlen(mark) && memcmp(strings[i], mark, strlen(mark)) == 0 ? strlen(mark) : 0;
        is_whole = fwrite(strings[i] + skipped, 1, length - skipped, stream) == length - skipped;
    }
    if (stream && fclose(stream) == 0 && is_whole)
        return source;
    free(source);
    return NULL;
}

static cl_int create_from_source(cl_context context, cl_uint count, const char **strings,
                                 const size_t *lengths, cl_program *result)
{
    REQUIRE_CONTEXT(context);
    REQUIRE(count > 0 && strings, CL_INVALID_VALUE, "there is no source.");
    for (cl_uint i = 0; i < count; i++)
        REQUIRE(strings[i], CL_INVALID_VALUE, "string %u of the source is null.", i);
    char *source = join_sources(count, strings, lengths);
    REQUIRE_MEMORY(source);
    *result = program_create(context);
    if (!*result)
        free(source);
    REQUIRE_MEMORY(*result);
    (*result)->source = source;
    return CL_SUCCESS;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *status_place)
{
    cl_program program = NULL;
    cl_int status = create_from_source(context, count, strings, lengths, &program);
    return deliver(program, status, status_place);
}

static cl_int create_from_spirv(cl_context context, const void *module, size_t bytes, cl_program *result)
{
    REQUIRE_CONTEXT(context);
    REQUIRE(heddle_spirv_translator(), CL_INVALID_OPERATION,
            "SPIR-V needs Khronos's translator. Install conda-forge's libllvmspirv22, and name its "
            "environment in HEDDLE_SPIRV_PREFIX.");
    cl_program program = *result = program_create(context);
    REQUIRE_MEMORY(program);
    program->spirv_bytes = bytes;
    cl_int status = spirv_read(module, bytes, &program->spirv);
    if (status == CL_SUCCESS)
        status = spirv_read(module, bytes, &program->specialized);
    if (status != CL_SUCCESS)
        release(program);
    return status;
}

cl_program clCreateProgramWithIL(cl_context context, const void *module, size_t bytes, cl_int *status_place)
{
    cl_program program = NULL;
    cl_int status = create_from_spirv(context, module, bytes, &program);
    return deliver(program, status, status_place);
}

cl_int clSetProgramSpecializationConstant(cl_program program, cl_uint id, size_t bytes, const void *value)
{
    REQUIRE_PROGRAM(program);
    REQUIRE(heddle_spirv_translator(), CL_INVALID_OPERATION, "the device takes no SPIR-V.");
    REQUIRE(program->spirv, CL_INVALID_PROGRAM, "the program is not made from SPIR-V.");
    pthread_mutex_lock(&programs_lock);
    cl_int status = spirv_specialize(program->specialized, program->spirv_bytes / sizeof *program->spirv, id,
                                     bytes, value);
    pthread_mutex_unlock(&programs_lock);
    return status;
}

static cl_int read_binary(const unsigned char *binary, size_t bytes, struct build *build)
{
    REQUIRE(binary && bytes > 0, CL_INVALID_VALUE, "a binary is null or empty.");
    free(build->bitcode);
    build->bitcode = NULL;
    return binary_read(binary, bytes, build);
}

static cl_int create_from_binary(cl_context context, cl_uint count, const cl_device_id *devices,
                                 const size_t *lengths, const unsigned char **binaries, cl_int *statuses,
                                 cl_program *result)
{
    REQUIRE_CONTEXT(context);
    REQUIRE(count > 0, CL_INVALID_VALUE, "a binary needs a device.");
    TRY(check_devices_of(context, count, devices));
    REQUIRE(lengths && binaries, CL_INVALID_VALUE, "the list of binaries, or of their lengths, is null.");
    cl_program program = *result = program_create(context);
    REQUIRE_MEMORY(program);
    cl_int worst = CL_SUCCESS;
    for (cl_uint i = 0; i < count; i++) {
        cl_int status = read_binary(binaries[i], lengths[i], &program->build);
        if (statuses)
            statuses[i] = status;
        worst = worst == CL_SUCCESS ? status : worst;
    }
    if (worst != CL_SUCCESS)
        release(program);
    return worst;
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint count, const cl_device_id *devices,
                                     const size_t *lengths, const unsigned char **binaries, cl_int *statuses,
                                     cl_int *status_place)
{
    cl_program program = NULL;
    cl_int status = create_from_binary(context, count, devices, lengths, binaries, statuses, &program);
    return deliver(program, status, status_place);
}

struct heddle_kernel *kernel_in(struct heddle_module *module, size_t index)
{
    struct heddle_kernel *kernel = heddle_module_kernel_at(module, index);
    /* Any that the compiler adds come last. */
    return kernel && heddle_kernel_describe(kernel)->flags & HEDDLE_KERNEL_OPENCL ? kernel : NULL;
}

static cl_int answer_kernels(struct question question, struct heddle_module *module, bool by_name)
{
    REQUIRE(module, CL_INVALID_PROGRAM_EXECUTABLE, "the program has not been built.");
    size_t count = 0, bytes = 1;
    for (; kernel_in(module, count); count++)
        bytes += strlen(heddle_kernel_describe(kernel_in(module, count))->name) + 1;
    if (!by_name)
        return ANSWER(question, size_t, count);
    char *names = calloc(bytes, 1), *end = names;
    REQUIRE_MEMORY(names);
    for (size_t i = 0; i < count; i++)
        end = stpcpy(stpcpy(end, i ? ";" : ""), heddle_kernel_describe(kernel_in(module, i))->name);
    cl_int status = answer_text(question, names);
    free(names);
    return status;
}

/* Every device has the same binary. The caller's array says where each goes. */
static cl_int answer_binaries(struct question question, cl_program program, bool only_sizes)
{
    _Static_assert(sizeof(size_t) == sizeof(unsigned char *), "both lists are as long");
    size_t count = program->context->device_count;
    TRY(answer((struct question){.bytes = question.bytes}, NULL, count * sizeof(size_t)));
    REQUIRE(!question.value || question.room >= count * sizeof(size_t), CL_INVALID_VALUE,
            "there is no room for %zu devices.", count);
    for (size_t i = 0; question.value && i < count; i++) {
        if (only_sizes)
            ((size_t *)question.value)[i] = binary_size(&program->build);
        else if (((unsigned char **)question.value)[i] && program->build.bitcode)
            binary_write(&program->build, ((unsigned char **)question.value)[i]);
    }
    return CL_SUCCESS;
}

static cl_int describe_program(cl_program program, cl_program_info name, struct question question)
{
    switch (name) {
    case CL_PROGRAM_REFERENCE_COUNT:
        return ANSWER(question, cl_uint, count_references(program));
    case CL_PROGRAM_CONTEXT:
        return ANSWER(question, cl_context, program->context);
    case CL_PROGRAM_NUM_DEVICES:
        return ANSWER(question, cl_uint, program->context->device_count);
    case CL_PROGRAM_DEVICES:
        return answer_devices(question, program->context);
    case CL_PROGRAM_SOURCE:
        return answer_text(question, program->source);
    case CL_PROGRAM_IL:
        return answer(question, program->spirv, program->spirv_bytes);
    case CL_PROGRAM_BINARY_SIZES:
    case CL_PROGRAM_BINARIES:
        return answer_binaries(question, program, name == CL_PROGRAM_BINARY_SIZES);
    case CL_PROGRAM_NUM_KERNELS:
    case CL_PROGRAM_KERNEL_NAMES:
        return answer_kernels(question, program->build.module, name == CL_PROGRAM_KERNEL_NAMES);
    case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
    case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT:
        return ANSWER(question, cl_bool, CL_FALSE);
    default:
        return refuse_question(name);
    }
}

cl_int clGetProgramInfo(cl_program program, cl_program_info name, size_t room, void *value, size_t *bytes)
{
    REQUIRE_PROGRAM(program);
    pthread_mutex_lock(&programs_lock);
    cl_int status = describe_program(program, name, (struct question){room, value, bytes});
    pthread_mutex_unlock(&programs_lock);
    return status;
}

static cl_int describe_build(const struct build *build, cl_program_build_info name, struct question question)
{
    switch (name) {
    case CL_PROGRAM_BUILD_STATUS:
        return ANSWER(question, cl_build_status, build->status);
    case CL_PROGRAM_BUILD_OPTIONS:
        return answer_text(question, build->options);
    case CL_PROGRAM_BUILD_LOG:
        return answer_text(question, build->log);
    case CL_PROGRAM_BINARY_TYPE:
        return ANSWER(question, cl_program_binary_type, build->type);
    case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE:
        return ANSWER(question, size_t, build->module ? heddle_module_variable_bytes(build->module) : 0);
    default:
        return refuse_question(name);
    }
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info name, size_t room,
                             void *value, size_t *bytes)
{
    REQUIRE_PROGRAM(program);
    REQUIRE_DEVICE(device);
    pthread_mutex_lock(&programs_lock);
    cl_int status = describe_build(&program->build, name, (struct question){room, value, bytes});
    pthread_mutex_unlock(&programs_lock);
    return status;
}
