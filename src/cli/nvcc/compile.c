/* One source file. clang runs once for each side of CUDA source, as its own driver would need NVIDIA's tools.
 */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

#include "abi/device.h"
#include "base/bounds.h"
#include "cli/commands.h"
#include "cli/coverage.h"
#include "cli/files.h"
#include "cli/host_check.h"
#include "cli/nvcc/steps.h"

/* clang-format off */
/* Build systems tell nvcc by these. */
static const char *const identity[] = {
    "-D__NVCC__", "-D__CUDACC_VER_MAJOR__=12", "-D__CUDACC_VER_MINOR__=8", "-D__CUDACC_VER_BUILD__=0",
};

/* HIP is compiled as CUDA, whose macros the program must not see. */
static const char *const for_hip[] = {"-D__HIP__", "-D__HIPCC__", "-U__CUDA__", "-U__CUDA_ARCH__", "-U__NVPTX__"};

/* What gcc and nvcc accept, and clang does not unless told. */
static const char *const lenience[] = {
    "-Wno-unknown-warning-option", "-Wno-ignored-optimization-argument", "-Wno-c++11-narrowing", "-Wno-register",
    "-Wno-reserved-user-defined-literal", "-Wno-missing-template-arg-list-after-template-kw", "-Wno-invalid-constexpr",
    "-Wno-vla-cxx-extension", "-Wno-pass-failed", "-Wno-error=non-pod-varargs", "-Wno-error=implicit-int",
    "-Wno-error=implicit-function-declaration", "-Wno-error=int-conversion", "-Wno-error=incompatible-pointer-types",
    "-fno-strict-return",
};

/* Without the two versions, clang would go by an installed toolkit, or assume one that is far too old. */
static const char *const for_both_sides[] = {
    "-nocudainc", "-nocudalib", "--cuda-path=/nonexistent", "--offload-arch=sm_80", "--cuda-feature=+ptx80",
    "-Xclang", "-target-sdk-version=12.8", "--no-offload-new-driver",
};

/* The kernel compiler optimizes once it knows the launch. nvcc does not tell memory apart by its type, and lets a
 * value that was never set pass through a shuffle. The host's pass gives the warnings. */
static const char *const for_device[] = {
    "--cuda-device-only", "-O2", "-Xclang", "-disable-llvm-passes", "-gline-tables-only", "-fno-strict-aliasing",
    "-Xclang", "-no-enable-noundef-analysis", "-w",
};
/* clang-format on */

const char *language_of(const struct nvcc_request *request, const char *input)
{
    static const char *const endings[][2] = {
        {".cu", "cu"},   {".hip", "cu"},  {".c", "c"},   {".cpp", "c++"}, {".cc", "c++"},
        {".cxx", "c++"}, {".c++", "c++"}, {".C", "c++"}, {".o", NULL},    {".a", NULL},
        {".so", NULL},   {".obj", NULL},  {".lo", NULL}};
    const char *ending = strrchr(input, '.');
    if (input[0] == '-' || strstr(input, ".so."))
        return NULL;
    for (size_t i = 0; ending && i < COUNT_OF(endings); i++) {
        const char *usual = endings[i][1];
        if (strcmp(ending, endings[i][0]) != 0)
            continue;
        if (usual && request->language)
            return request->language;
        return usual && request->is_hip && strcmp(usual, "c++") == 0 ? "cu" : usual;
    }
    if (!request->language)
        refuse_usage("the name '%s' does not say what the file holds. Give -x %s, -x c++ or -x c.", input,
                     request->is_hip ? "hip" : "cu");
    return request->language;
}

/* It ends the names of static kernels and variables under separate compilation, so both sides need the same.
 */
static uint64_t unit_of(const struct nvcc_request *request, const char *source, const char *name)
{
    char *flags = line_as_text(&request->everywhere), *folder = getcwd(NULL, 0);
    char *whole = format_or_die("%s %s %s %s", folder ? folder : "", source, name, flags);
    uint64_t unit = XXH3_64bits(whole, strlen(whole));
    free(whole);
    free(folder);
    free(flags);
    return unit;
}

static void add_common_flags(const struct nvcc_request *request, struct command_line *command,
                             const char *language)
{
    line_add(command, "-D__HEDDLE__");
    if (request->is_hip)
        line_add(command, "-D__HIP_PLATFORM_AMD__");
    else
        line_add_all(command, identity, COUNT_OF(identity));
    if (request->standard && (strcmp(language, "c") == 0) == !strstr(request->standard, "++"))
        line_add(command, format_or_die("-std=%s", request->standard));
    line_add(command, format_or_die("-isystem%s/include", toolkit_folder(request)));
    line_add_all(command, request->everywhere.words, request->everywhere.count);
}

static struct command_line start_side(const struct nvcc_request *request, uint64_t unit)
{
    struct command_line command = {0};
    LINE_ADD(&command, HEDDLE_CLANGXX, "-Qunused-arguments",
             format_or_die("-fplugin=%s/heddle-clang-cuda.so", private_folder()),
             format_or_die("-cuid=%" PRIx64, unit), "-include",
             format_or_die("%s/include/%s", toolkit_folder(request),
                           request->is_hip ? "hip/heddle/prelude.h" : "cuda_runtime.h"));
    if (request->is_hip) {
        line_add_all(&command, for_hip, COUNT_OF(for_hip));
        line_add(&command, format_or_die("-isystem%s/include/heddle-hip", toolkit_folder(request)));
    } else {
        LINE_ADD(&command, "-D__CUDACC__", "-D__CUDA_ARCH_LIST__=800");
    }
    line_add_all(&command, for_both_sides, COUNT_OF(for_both_sides));
    if (request->is_relocatable)
        LINE_ADD(&command, "-fgpu-rdc", request->is_hip ? "-D__HIPCC_RDC__" : "-D__CUDACC_RDC__",
                 format_or_die("-fplugin-arg-heddle-%" PRIx64, unit));
    line_add_all(&command, request->cuda.words, request->cuda.count);
    add_common_flags(request, &command, "cu");
    return command;
}

struct product {
    const char *source, *language, *output;
    const char *rules, *target; /* where dependencies go, or null, and what they are of */
    const char *arcs;           /* the stem of gcov's files, or null */
};

static void finish(const struct nvcc_request *request, struct command_line *command, struct product product)
{
    line_add_all(command, request->dependencies.words, request->dependencies.count);
    if (product.rules)
        LINE_ADD(command, request->dependency_target ? "-MT" : "-MQ", product.target, "-MF", product.rules);
    if (product.arcs && strcmp(command->words[0], HEDDLE_CLANGXX) == 0)
        add_arc_files(command, "-Xclang", product.arcs);
    /* After an error clang would try to remove a file in memory, and complain. gcc cannot write an object to
     * a stream. */
    bool is_streamed = product.output && strncmp(product.output, "/proc/", strlen("/proc/")) == 0 &&
                       strcmp(command->words[0], HEDDLE_CLANGXX) == 0;
    if (request->phase != PHASE_DEPENDENCIES)
        LINE_ADD(command, request->phase == PHASE_PREPROCESS ? "-E" : "-c", "-o",
                 product.output && !is_streamed ? product.output : "-");
    LINE_ADD(command, "-x", product.language, product.source);
    run_tool_into(request, command, is_streamed ? product.output : NULL);
}

/* Each side may include files that the other does not. */
static void append_rules(const char *from, const char *to)
{
    struct mapped_file rules = map_file(from);
    FILE *stream = strcmp(to, "-") == 0 ? stdout : fopen(to, "ae");
    if (!stream || fwrite(rules.content, 1, rules.bytes, stream) != rules.bytes || fflush(stream) != 0)
        heddle_die("cannot write %s.", to);
    if (stream != stdout)
        fclose(stream);
}

/* nvcc's own default is -O0, and hipcc's has been added by now. */
static bool is_for_debugger(const struct nvcc_request *request)
{
    bool has_information = false, is_optimized = false;
    for (size_t i = 0; i < request->device.count; i++)
        has_information |= strncmp(request->device.words[i], "-g", 2) == 0;
    for (size_t i = 0; i < request->host.count; i++)
        if (strncmp(request->host.words[i], "-O", 2) == 0)
            is_optimized = strcmp(request->host.words[i], "-O0") != 0;
    return line_has(&request->cuda, "-D__CUDACC_DEBUG__") || (has_information && !is_optimized);
}

static void compile_cuda(const struct nvcc_request *request, struct product product, uint64_t unit)
{
    struct product of_device = product;
    of_device.arcs = NULL;
    if (request->phase != PHASE_PREPROCESS) {
        of_device.output = create_shared_file().path;
        of_device.rules = product.rules ? create_shared_file().path : NULL;
    }
    struct command_line command = start_side(request, unit);
    line_add_all(&command, lenience, COUNT_OF(lenience));
    line_add_all(&command, for_device, COUNT_OF(for_device));
    line_add_all(&command, request->device.words, request->device.count);
    if (request->is_hip)
        line_add(&command, "-D__HIP_DEVICE_COMPILE__");
    if (is_for_debugger(request))
        LINE_ADD(&command, "-Xclang=-debug-info-kind=constructor", "-Xclang=-default-function-attr",
                 "-Xclang", HEDDLE_DEBUGGABLE);
    bool is_covered = asks_for_coverage(&request->host) && request->phase != PHASE_DEPENDENCIES;
    if (is_covered) {
        add_device_coverage(&command, "-Xclang", product.arcs);
        LINE_ADD(&command, "-Xclang",
                 format_or_die("-fcoverage-compilation-dir=%s", (char *)allocated(getcwd(NULL, 0))));
    }
    line_add(&command, "-emit-llvm");
    finish(request, &command, of_device);
    if (request->phase == PHASE_PREPROCESS)
        return;

    command = start_side(request, unit);
    line_add(&command, "--cuda-host-only");
    if (is_covered) {
        const char *for_host = create_shared_file().path;
        struct command_line cover = command_to_cover(of_device.output, for_host);
        run_tool_into(request, &cover, NULL);
        LINE_ADD(&command, "-Xclang", "-mlink-bitcode-file", "-Xclang", for_host);
    }
    if (request->checks_host)
        add_host_check(&command);
    line_add_all(&command, request->host.words, request->host.count);
    line_add_all(&command, lenience, COUNT_OF(lenience));
    if (request->phase != PHASE_DEPENDENCIES)
        LINE_ADD(&command, "-Xclang", "-fcuda-include-gpubinary", "-Xclang",
                 make_image(request, of_device.output, request->is_relocatable, &unit,
                            request->is_relocatable, product.source));
    finish(request, &command, product);
    if (product.rules && !request->is_dry_run)
        append_rules(of_device.rules, product.rules);
}

static const char *place_of_rules(const struct nvcc_request *request, const char *output, const char *name)
{
    const struct command_line *flags = &request->dependencies;
    if (request->phase != PHASE_DEPENDENCIES && !line_has(flags, "-MD") && !line_has(flags, "-MMD"))
        return NULL;
    if (request->dependency_file)
        return request->dependency_file;
    if (request->phase == PHASE_DEPENDENCIES)
        return output ? output : "-";
    return format_or_die("%s.d", without_ending(name));
}

void compile(const struct nvcc_request *request, const char *source, const char *output, const char *name)
{
    const char *language = language_of(request, source);
    struct product product = {source,
                              strcmp(language, "cu") == 0 ? "cuda" : language,
                              output,
                              place_of_rules(request, output, name),
                              request->dependency_target ? request->dependency_target : name,
                              asks_for_arcs(&request->host) ? stem_for_arcs(name) : NULL};
    if (strcmp(language, "cu") == 0) {
        compile_cuda(request, product, unit_of(request, source, name));
        return;
    }
    struct command_line command = {0};
    add_host_compiler(request, &command);
    add_common_flags(request, &command, language);
    line_add_all(&command, request->host.words, request->host.count);
    if (!request->host_compiler)
        line_add_all(&command, lenience, COUNT_OF(lenience));
    if (!request->host_compiler && request->checks_host)
        add_host_check(&command);
    finish(request, &command, product);
}
