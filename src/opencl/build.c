/* Compiling, linking and building. Each has ended, and has called its callback, by the time that it returns.
 */
#include <stdlib.h>
#include <string.h>

#include "base/settings.h"
#include "base/text.h"
#include "opencl/kernel.h"
#include "opencl/options.h"
#include "runtime/source.h"

typedef void build_callback(cl_program program, void *data);

static void add_to_log(struct build *build, const char *problem)
{
    heddle_log("the program does not build: %s", problem);
    char *longer =
        heddle_format(&(struct heddle_error){0}, "%serror: %s\n", build->log ? build->log : "", problem);
    free(build->log);
    build->log = longer;
}

static cl_int check_request(cl_context context, cl_uint device_count, const cl_device_id *devices,
                            build_callback *notify, const void *data)
{
    REQUIRE(notify || !data, CL_INVALID_VALUE, "there is user data, but no callback.");
    return check_devices_of(context, device_count, devices);
}

static cl_int begin_build(cl_program program)
{
    pthread_mutex_lock(&programs_lock);
    bool is_busy = program->build.status == CL_BUILD_IN_PROGRESS, has_kernels = program->kernel_count > 0;
    if (!is_busy && !has_kernels)
        program->build.status = CL_BUILD_IN_PROGRESS;
    pthread_mutex_unlock(&programs_lock);
    REQUIRE(!is_busy, CL_INVALID_OPERATION, "the program is being built already.");
    REQUIRE(!has_kernels, CL_INVALID_OPERATION, "the program cannot be built again while it has kernels.");
    return CL_SUCCESS;
}

static cl_int end_build(cl_program program, struct build *build, const char *options, cl_int status,
                        build_callback *notify, void *data)
{
    build->status = status == CL_SUCCESS ? CL_BUILD_SUCCESS : CL_BUILD_ERROR;
    build->options = strdup(options);
    pthread_mutex_lock(&programs_lock);
    struct build old = program->build;
    program->build = *build;
    /* A binary is all that such a program has. */
    if (!program->source && !program->spirv && !build->bitcode) {
        program->build.bitcode = old.bitcode;
        program->build.bytes = old.bytes;
        program->build.type = old.type;
        old.bitcode = NULL;
    }
    pthread_mutex_unlock(&programs_lock);
    build_free(&old);
    if (notify)
        notify(program, data);
    return status;
}

static bool take_translation(struct build *build, bool has_run, struct heddle_translation *translation,
                             const struct heddle_error *error)
{
    build->bitcode = translation->bitcode;
    build->bytes = translation->bytes;
    build->log = translation->log;
    if (!has_run)
        add_to_log(build, error->message);
    return build->bitcode;
}

static bool import(struct build *build, cl_program program)
{
    char *module = malloc(program->spirv_bytes);
    struct heddle_translation translation = {0};
    struct heddle_error error;
    pthread_mutex_lock(&programs_lock);
    if (module)
        memcpy(module, program->specialized, program->spirv_bytes);
    pthread_mutex_unlock(&programs_lock);
    bool has_run = module ? heddle_source_import(runtime_device(),
                                                 &(struct heddle_file){"spirv", module, program->spirv_bytes},
                                                 &translation, &error)
                          : heddle_out_of_memory(&error);
    free(module);
    return take_translation(build, has_run, &translation, &error);
}

static bool compile_with_coverage(const char *folder, struct compiler_options *options,
                                  const struct heddle_file *source, const struct heddle_file *headers,
                                  size_t header_count, struct heddle_translation *result,
                                  struct heddle_error *error)
{
    *result = (struct heddle_translation){0};
    char *saved = heddle_source_save(folder, source, options->clang.words + options->clang.own_count, error);
    char *renaming = saved ? heddle_format(error, "-fdebug-prefix-map=%s=%s", source->name, saved) : NULL;
    if (renaming)
        compiler_options_add(options, "-Xclang", renaming);
    bool has_run = renaming &&
                   heddle_source_compile(runtime_device(), options->clang, source, headers, header_count,
                                         result, error) &&
                   (!result->bitcode || heddle_source_cover(saved, result, error));
    free(saved);
    free(renaming);
    return has_run;
}

static bool compile(struct build *build, cl_program program, struct compiler_options *options,
                    const struct heddle_file *headers, size_t header_count)
{
    if (program->spirv)
        return import(build, program);
    struct heddle_file file = {"program.cl", program->source, strlen(program->source)};
    struct heddle_translation translation;
    struct heddle_error error;
    const char *coverage = heddle_settings_get(&error)->coverage;
    bool has_run = *coverage ? compile_with_coverage(coverage, options, &file, headers, header_count,
                                                     &translation, &error)
                             : heddle_source_compile(runtime_device(), options->clang, &file, headers,
                                                     header_count, &translation, &error);
    return take_translation(build, has_run, &translation, &error);
}

static bool check_sub_groups(struct heddle_module *module, struct heddle_error *error)
{
    for (size_t i = 0; kernel_in(module, i); i++) {
        const struct heddle_kernel_info *info = heddle_kernel_describe(kernel_in(module, i));
        if (sub_group_size_of(info) > device_limits()->warp_size)
            return heddle_fail(
                error, "%s asks for sub-groups of %u, and a warp has %u. On the CPU, set HEDDLE_WARP_SIZE.",
                info->name, sub_group_size_of(info), device_limits()->warp_size);
    }
    return true;
}

static bool load(struct build *build)
{
    struct heddle_error error;
    build->module = heddle_module_load(runtime_device(), build->bitcode, build->bytes, &error);
    if (build->module && !check_sub_groups(build->module, &error)) {
        heddle_module_unload(build->module, &(struct heddle_error){0});
        build->module = NULL;
    }
    if (build->module) {
        build->type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
        return true;
    }
    add_to_log(build, error.message);
    free(build->bitcode);
    build->bitcode = NULL;
    return false;
}

/* False if it has none, or there is no memory. */
static bool copy_bitcode(cl_program program, struct build *copy)
{
    pthread_mutex_lock(&programs_lock);
    const struct build *build = &program->build;
    copy->bitcode = build->bitcode ? malloc(build->bytes) : NULL;
    if (copy->bitcode)
        memcpy(copy->bitcode, build->bitcode, copy->bytes = build->bytes);
    pthread_mutex_unlock(&programs_lock);
    return copy->bitcode;
}

cl_int clBuildProgram(cl_program program, cl_uint device_count, const cl_device_id *devices, const char *text,
                      build_callback *notify, void *data)
{
    REQUIRE_PROGRAM(program);
    TRY(check_request(program->context, device_count, devices, notify, data));
    REQUIRE(!program->is_linked, CL_INVALID_OPERATION, "a program from clLinkProgram cannot be built.");
    TRY(begin_build(program));
    /* OpenCL wants the option, but programs that pass none at all count on other drivers' leniency. */
    struct build build = {.hides_arguments = program->source && text && !strstr(text, "-cl-kernel-arg-info")};
    text = text ? text : "";
    struct compiler_options options;
    struct heddle_error problem;
    cl_int status = CL_INVALID_BUILD_OPTIONS;
    if (parse_compiler_options(text, &options, &problem)) {
        bool has_code = program->source || program->spirv ? compile(&build, program, &options, NULL, 0)
                                                          : copy_bitcode(program, &build);
        status = has_code && load(&build) ? CL_SUCCESS
                                          : REFUSAL(CL_BUILD_PROGRAM_FAILURE, "the build log says why.");
    } else {
        add_to_log(&build, problem.message);
    }
    compiler_options_free(&options);
    return end_build(program, &build, text, status, notify, data);
}

static cl_int check_headers(cl_uint count, const cl_program *headers, const char **names)
{
    REQUIRE(!count == !headers && !count == !names, CL_INVALID_VALUE,
            "the headers, their names and their number disagree.");
    for (cl_uint i = 0; i < count; i++) {
        REQUIRE_PROGRAM(headers[i]);
        REQUIRE(headers[i]->source, CL_INVALID_OPERATION, "header %u has no source.", i);
        REQUIRE(names[i] && *names[i], CL_INVALID_VALUE, "header %u has no name.", i);
    }
    return CL_SUCCESS;
}

cl_int clCompileProgram(cl_program program, cl_uint device_count, const cl_device_id *devices,
                        const char *text, cl_uint header_count, const cl_program *headers, const char **names,
                        build_callback *notify, void *data)
{
    REQUIRE_PROGRAM(program);
    TRY(check_request(program->context, device_count, devices, notify, data));
    TRY(check_headers(header_count, headers, names));
    REQUIRE(program->source || program->spirv, CL_INVALID_OPERATION, "the program has no source.");
    TRY(begin_build(program));
    text = text ? text : "";
    struct heddle_file *files = calloc((size_t)header_count + 1, sizeof *files);
    for (cl_uint i = 0; files && i < header_count; i++)
        files[i] = (struct heddle_file){names[i], headers[i]->source, strlen(headers[i]->source)};
    struct build build = {0};
    struct compiler_options options;
    struct heddle_error problem;
    cl_int status = CL_INVALID_COMPILER_OPTIONS;
    if (!parse_compiler_options(text, &options, &problem))
        add_to_log(&build, problem.message);
    else if (files && compile(&build, program, &options, files, header_count))
        status = CL_SUCCESS;
    else
        status = REFUSAL(CL_COMPILE_PROGRAM_FAILURE, "the build log says why.");
    build.type = status == CL_SUCCESS ? CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT : CL_PROGRAM_BINARY_TYPE_NONE;
    compiler_options_free(&options);
    free(files);
    return end_build(program, &build, text, status, notify, data);
}

static bool link_parts(struct build *build, cl_uint count, const cl_program *inputs)
{
    if (count == 1)
        return copy_bitcode(inputs[0], build);
    struct heddle_file *parts = calloc(count, sizeof *parts);
    bool has_all = parts;
    for (cl_uint i = 0; has_all && i < count; i++) {
        struct build copy = {0};
        has_all = copy_bitcode(inputs[i], &copy);
        parts[i] = (struct heddle_file){NULL, copy.bitcode, copy.bytes};
    }
    struct heddle_translation translation = {0};
    struct heddle_error error;
    bool has_run = has_all ? heddle_source_link(runtime_device(), parts, count, &translation, &error)
                           : heddle_out_of_memory(&error);
    for (cl_uint i = 0; parts && i < count; i++)
        free((char *)parts[i].content);
    free(parts);
    return take_translation(build, has_run, &translation, &error);
}

static cl_int check_inputs(cl_uint count, const cl_program *inputs)
{
    REQUIRE(count > 0 && inputs, CL_INVALID_VALUE, "there is nothing to link.");
    for (cl_uint i = 0; i < count; i++) {
        REQUIRE_PROGRAM(inputs[i]);
        pthread_mutex_lock(&programs_lock);
        struct build build = inputs[i]->build;
        pthread_mutex_unlock(&programs_lock);
        REQUIRE(build.status != CL_BUILD_IN_PROGRESS &&
                    (build.type == CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT ||
                     build.type == CL_PROGRAM_BINARY_TYPE_LIBRARY),
                CL_INVALID_OPERATION, "input %u is neither a compiled object nor a library.", i);
    }
    return CL_SUCCESS;
}

static cl_int link_program(cl_context context, cl_uint device_count, const cl_device_id *devices,
                           const char *text, cl_uint count, const cl_program *inputs, build_callback *notify,
                           void *data, cl_program *result)
{
    REQUIRE_CONTEXT(context);
    TRY(check_request(context, device_count, devices, notify, data));
    bool makes_library;
    struct heddle_error problem;
    REQUIRE(parse_linker_options(text, &makes_library, &problem), CL_INVALID_LINKER_OPTIONS, "%s",
            problem.message);
    TRY(check_inputs(count, inputs));
    cl_program program = *result = program_create(context);
    REQUIRE_MEMORY(program);
    program->is_linked = true;
    struct build build = {.type = CL_PROGRAM_BINARY_TYPE_LIBRARY};
    bool is_done = link_parts(&build, count, inputs) && (makes_library || load(&build));
    return end_build(program, &build, text,
                     is_done ? CL_SUCCESS : REFUSAL(CL_LINK_PROGRAM_FAILURE, "the build log says why."),
                     notify, data);
}

/* A link that fails still gives a program, for the sake of its log. */
cl_program clLinkProgram(cl_context context, cl_uint device_count, const cl_device_id *devices,
                         const char *text, cl_uint count, const cl_program *inputs, build_callback *notify,
                         void *data, cl_int *status_place)
{
    cl_program program = NULL;
    deliver(
        NULL,
        link_program(context, device_count, devices, text ? text : "", count, inputs, notify, data, &program),
        status_place);
    return program;
}
