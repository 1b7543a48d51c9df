/* `heddle nvcc` and `heddle hipcc`: each takes every input as far as the command line asks. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/files.h"
#include "cli/nvcc/steps.h"

/* CMake and Meson look for the words of the last two lines. */
static const char version[] =
    "Heddle " HEDDLE_VERSION " compiles CUDA for the CPU. It is not NVIDIA's compiler.\n"
    "It answers build systems as nvcc: NVIDIA (R) Cuda compiler driver\n"
    "Cuda compilation tools, release 12.8, V12.8.0\n";

static const char help[] =
    "heddle nvcc [OPTIONS] FILES...: compile and link CUDA, with nvcc's options. The commonest:\n"
    "  -o FILE                the output\n"
    "  -c, -dc                only compile; the second for a later device link\n"
    "  -rdc=true              let device code use that of other source files\n"
    "  -dlink, -lib, -shared  make a device link's object, an archive or a shared library\n"
    "  -x cu                  take all sources as CUDA\n"
    "  -I, -D, -L, -l, -O, -g, -std=, -M, -MD and their kin, as for a C++ compiler\n"
    "  -Xcompiler FLAGS       flags for the host's code\n"
    "  -ccbin COMPILER        what compiles C and C++ files, and links\n"
    "  -arch, -gencode        any is accepted; the device has compute capability 8.0\n"
    "  -v, --dryrun           show the commands\n";

static const char hip_version[] =
    "Heddle " HEDDLE_VERSION " compiles HIP for the CPU. It is not AMD's compiler.\n"
    "HIP version: 6.4.0\n";

static const char hip_help[] =
    "heddle hipcc [OPTIONS] FILES...: compile and link HIP, with hipcc's options. The commonest:\n"
    "  -o FILE               the output\n"
    "  -c                    only compile\n"
    "  --offload-arch=GPU    gfx90a, gfx942 and their kin have wavefronts of 64; gfx1100 and its kin, or "
    "none, 32\n"
    "  -fgpu-rdc             let device code use that of other source files\n"
    "  -x c++                take the sources as plain C++, and not as HIP\n"
    "  -I, -D, -L, -l, -O, -g, -std=, -M, -MD and their kin, as for a C++ compiler\n"
    "  -v, -###              show the commands\n";

/* For CMake. */
static void describe_toolkit(const struct nvcc_request *request)
{
    const char *top = toolkit_folder(request);
    if (request->is_hip)
        fprintf(stderr, "Found HIP installation: %s, version 6.4.0\n", top);
    else
        fprintf(stderr,
                "#$ TOP=%s\n#$ INCLUDES=\"-I%s/include\"\n#$ LIBRARIES=\"-L%s/lib64\"\n#$ DEVICE=-arch "
                "compute_80\n",
                top, top, top);
}

static const char *in_output_folder(const struct nvcc_request *request, const char *name)
{
    return request->output_folder && name[0] != '/' ? format_or_die("%s/%s", request->output_folder, name)
                                                    : name;
}

static const char *output_or(const struct nvcc_request *request, const char *usual)
{
    return in_output_folder(request, request->output ? request->output : usual);
}

static const char *object_for(const char *source)
{
    return format_or_die("%s.o", without_ending(basename(source)));
}

static void check_inputs(const struct nvcc_request *request)
{
    size_t files = 0, sources = 0;
    char *output = request->output ? realpath(output_or(request, NULL), NULL) : NULL;
    for (size_t i = 0; i < request->inputs.count; i++) {
        const char *input = request->inputs.words[i];
        if (input[0] == '-')
            continue;
        char *path = realpath(input, NULL);
        if (!path && !request->is_dry_run)
            heddle_die("cannot read %s: %s.", input, strerror(errno));
        if (path && output && strcmp(path, output) == 0)
            refuse_usage("%s is an input, and the output would replace it.", input);
        free(path);
        files++;
        sources += language_of(request, input) != NULL;
    }
    free(output);
    if (files == 0 && request->libraries.count == 0)
        refuse_usage("%1$s has no input files. Run 'heddle %1$s --help'.",
                     request->is_hip ? "hipcc" : "nvcc");
    if (sources > 1 && request->output && request->phase >= PHASE_COMPILE &&
        request->phase != PHASE_DEVICE_LINK && request->phase != PHASE_LIBRARY)
        refuse_usage("-o names one file, but each of the %zu sources gives one.", sources);
}

static void compile_each(const struct nvcc_request *request)
{
    for (size_t i = 0; i < request->inputs.count; i++) {
        const char *source = request->inputs.words[i];
        if (!language_of(request, source))
            continue;
        const char *name = request->phase == PHASE_COMPILE ? output_or(request, object_for(source))
                                                           : in_output_folder(request, object_for(source));
        compile(request, source, request->phase == PHASE_COMPILE ? name : request->output, name);
    }
}

/* The inputs, with an object for each source. */
static struct command_line compile_all(const struct nvcc_request *request)
{
    struct command_line objects = {0};
    for (size_t i = 0; i < request->inputs.count; i++) {
        const char *input = request->inputs.words[i];
        line_add(&objects, language_of(request, input) ? create_shared_file().path : input);
        if (objects.words[i] != input)
            compile(request, input, objects.words[i], in_output_folder(request, object_for(input)));
    }
    return objects;
}

static void make_archive(const struct nvcc_request *request, const struct command_line *objects,
                         const char *output)
{
    if (!request->is_dry_run && unlink(output) != 0 && errno != ENOENT)
        heddle_die("cannot replace %s: %s.", output, strerror(errno));
    struct command_line command = {0};
    LINE_ADD(&command, HEDDLE_ARCHIVER, "qcsL", output);
    for (size_t i = 0; i < objects->count; i++)
        if (objects->words[i][0] != '-')
            line_add(&command, objects->words[i]);
    run_tool(request, &command);
}

static void run_program(const struct nvcc_request *request, const char *program)
{
    struct command_line command = {0};
    line_add(&command, strchr(program, '/') ? program : format_or_die("./%s", program));
    line_add_all(&command, request->run_arguments.words, request->run_arguments.count);
    run_tool(request, &command);
}

/* Meson has nvcc run a program that it has built before, and names that as for a shell. Null for other
 * inputs. */
static const char *finished_program(const struct nvcc_request *request)
{
    if (request->phase != PHASE_RUN || request->inputs.count != 1)
        return NULL;
    const char *name = request->inputs.words[0] + (request->inputs.words[0][0] == '"'),
               *ending = strrchr(name, '.');
    bool is_program = ending && (strcmp(ending, ".exe") == 0 || strcmp(ending, ".exe\"") == 0);
    return is_program ? format_or_die("%.*s.exe", (int)(ending - name), name) : NULL;
}

static void build(const struct nvcc_request *request)
{
    struct command_line objects = compile_all(request);
    if (request->phase == PHASE_DEVICE_LINK)
        link_device_code(request, &objects, output_or(request, "a_dlink.o"));
    else if (request->phase == PHASE_LIBRARY)
        make_archive(request, &objects, output_or(request, "a.a"));
    else
        link_program(request, &objects, output_or(request, "a.out"));
    if (request->phase == PHASE_RUN)
        run_program(request, output_or(request, "a.out"));
}

/* Build systems learn which compiler has the host's code by such a flag, beside a source that need not exist.
 */
static bool asks_about_host_compiler(const struct nvcc_request *request)
{
    return line_has(&request->host, "--version") || line_has(&request->host, "-dumpversion") ||
           line_has(&request->host, "-dumpfullversion") || line_has(&request->host, "-dumpmachine");
}

static void ask_host_compiler(const struct nvcc_request *request)
{
    struct command_line command = {0};
    add_host_compiler(request, &command);
    line_add_all(&command, request->host.words, request->host.count);
    run_tool(request, &command);
}

/* Each source and each unit of a device link takes some descriptors. */
static void allow_many_files(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

static _Noreturn void carry_out(const struct nvcc_request *request)
{
    const char *const answers[] = {[PHASE_HELP] = request->is_hip ? hip_help : help,
                                   [PHASE_VERSION] = request->is_hip ? hip_version : version,
                                   [PHASE_LIST_ARCHITECTURES] = "compute_80\n",
                                   [PHASE_LIST_CODES] = "sm_80\n"};
    if (request->is_verbose || request->is_dry_run)
        describe_toolkit(request);
    if (answers[request->phase]) {
        fputs(answers[request->phase], stdout);
        flush_standard_output();
        exit(EXIT_SUCCESS);
    }
    if (finished_program(request)) {
        run_program(request, finished_program(request));
        _exit(EXIT_SUCCESS);
    }
    if (asks_about_host_compiler(request)) {
        ask_host_compiler(request);
        _exit(EXIT_SUCCESS);
    }
    check_inputs(request);
    allow_many_files();
    if (request->phase == PHASE_COMPILE || request->phase == PHASE_PREPROCESS ||
        request->phase == PHASE_DEPENDENCIES)
        compile_each(request);
    else
        build(request);
    /* Nothing is freed, as in any compiler's driver. */
    flush_standard_output();
    _exit(EXIT_SUCCESS);
}

int command_nvcc(int count, char **arguments)
{
    const struct nvcc_request request = read_nvcc_options(count, arguments);
    carry_out(&request);
}

int command_hipcc(int count, char **arguments)
{
    const struct nvcc_request request = read_hipcc_options(count, arguments);
    carry_out(&request);
}
