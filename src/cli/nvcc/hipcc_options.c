/* hipcc's options, which are clang's and a few more. */
#include <stdlib.h>

#include "abi/kernel.h"
#include "base/bounds.h"
#include "cli/commands.h"
#include "cli/nvcc/flags.h"
#include "cli/nvcc/request.h"

struct parser {
    struct nvcc_request request;
    struct command_line line;
    size_t next;
    const char *architecture;
    int wavefront_size; /* 0 for the architecture's own */
    bool has_level;
};

/* Whether the word is among the names, of which those that end in a star are prefixes. */
static bool is_among(const char *word, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        size_t length = strcspn(names[i], "*");
        if (strncmp(word, names[i], length) == 0 && (names[i][length] || !word[length]))
            return true;
    }
    return false;
}

#define IS(word, ...)                                  \
    is_among(word, (const char *const[]){__VA_ARGS__}, \
             sizeof((const char *const[]){__VA_ARGS__}) / sizeof(char *))

/* The rest of the word, or else the next one. Null if the word is another option. */
static const char *value_of(struct parser *parser, const char *word, const char *option)
{
    if (!starts_with(word, option))
        return NULL;
    if (word[strlen(option)])
        return word + strlen(option);
    if (parser->next == parser->line.count)
        refuse_usage("'%s' lacks its value.", word);
    return parser->line.words[parser->next++];
}

/* Of several, the first counts. Features follow a colon. */
static void choose_architecture(struct parser *parser, const char *list)
{
    const char *name = format_or_die("%.*s", (int)strcspn(list, ",:; "), list);
    size_t digits = starts_with(name, "gfx") ? strspn(name + strlen("gfx"), "0123456789abcdef") : 0;
    const char *rest = name + strlen("gfx") + digits;
    if (strcmp(name, "native") == 0)
        return;
    if (digits == 0 || (*rest ? !strstr(rest, "-generic") : digits < 3 || digits > 4))
        refuse_usage("--offload-arch takes one of AMD's GPUs, such as gfx90a or gfx1100, not '%s'.", name);
    /* A generic name has the major number, and perhaps the minor one. */
    if (*rest)
        name = format_or_die("%.*s%lx0", (int)(rest - name), name, strtoul(rest + 1, NULL, 10));
    if (!parser->architecture)
        parser->architecture = name;
}

static void describe_architecture(struct parser *parser)
{
    struct command_line *flags = &parser->request.cuda;
    const char *name = parser->architecture ? parser->architecture : "gfx1030";
    int major_digits = (int)(strlen(name) - strlen("gfx00"));
    int size = parser->wavefront_size && major_digits > 1 ? parser->wavefront_size
               : major_digits > 1                         ? HEDDLE_WARP_SIZE
                                                          : HEDDLE_WAVEFRONT_SIZE;
    line_add(flags, format_or_die("-D__AMDGCN_WAVEFRONT_SIZE__=%d", size));
    line_add(flags, format_or_die("-D__AMDGCN_WAVEFRONT_SIZE=%d", size));
    if (parser->architecture || parser->wavefront_size)
        line_add(flags, format_or_die("-D__HEDDLE_HIP_ARCHITECTURE=\"%s\"", name));
    line_add(&parser->request.device, format_or_die("-D__%s__", name));
    line_add(&parser->request.device, format_or_die("-D__GFX%.*s__", major_digits, name + strlen("gfx")));
}

static void choose_language(struct parser *parser, const char *name)
{
    if (!IS(name, "hip", "cu", "c++", "c", "none"))
        refuse_usage("-x takes hip, c++, c or none, not '%s'.", name);
    /* CMake puts the second before the first. */
    if (!IS(name, "none") && !(parser->request.language && IS(name, "c++")))
        parser->request.language = IS(name, "hip") ? "cu" : name;
}

static bool read_phase(struct nvcc_request *request, const char *word)
{
    if (IS(word, "-M", "-MM", "-MD", "-MMD", "-MP"))
        line_add(&request->dependencies, word);
    else if (!IS(word, "-c", "-E", "--help", "-h", "--version", "-print-targets", "--emit-static-lib"))
        return false;
    if (IS(word, "-M", "-MM"))
        request->phase = PHASE_DEPENDENCIES;
    else if (IS(word, "--help", "-h", "--version", "-print-targets"))
        request->phase = IS(word, "--help", "-h") ? PHASE_HELP : PHASE_VERSION;
    else if (!IS(word, "-M*") && request->phase < PHASE_PREPROCESS)
        request->phase = IS(word, "-c") ? PHASE_COMPILE : IS(word, "-E") ? PHASE_PREPROCESS : PHASE_LIBRARY;
    return true;
}

static bool takes_value(struct parser *parser, const char *word, const char *option, const char **value)
{
    *value = value_of(parser, word, option);
    return *value;
}

static bool read_for_gpu(struct parser *parser, const char *word)
{
    const char *value;
    if (IS(word, "--genco", "--offload-device-only", "--cuda-device-only", "-S", "--hipstdpar"))
        refuse_usage("%s needs AMD's own compiler.", word);
    if (IS(word, "-fopenmp-targets*"))
        refuse_usage("%s is for OpenMP offload. Compile those files with 'heddle c++'.", word);
    if (takes_value(parser, word, "--offload-arch=", &value) ||
        takes_value(parser, word, "--amdgpu-target=", &value) ||
        takes_value(parser, word, "--cuda-gpu-arch=", &value))
        choose_architecture(parser, value);
    else if (IS(word, "-mwavefrontsize64", "-mno-wavefrontsize64"))
        parser->wavefront_size = IS(word, "-mno-*") ? HEDDLE_WARP_SIZE : HEDDLE_WAVEFRONT_SIZE;
    else if (IS(word, "-fgpu-rdc", "-fno-gpu-rdc"))
        parser->request.is_relocatable = IS(word, "-fgpu-rdc");
    else if (IS(word, "-fgpu-default-stream=per-thread"))
        line_add(&parser->request.everywhere, "-DHIP_API_PER_THREAD_DEFAULT_STREAM=1");
    else if (IS(word, "-Xarch_device", "-mllvm", "-Xoffload-linker") &&
             takes_value(parser, word, word, &value))
        line_add_all(&parser->request.device, &value, IS(value, "-D*", "-U*", "-ffp-contract=*"));
    else
        /* These tune code for a GPU, or are about ROCm's own tools and files. */
        return IS(word, "--hip-*", "--rocm-*", "--offload-*", "--no-offload-*", "--gpu-*", "-fgpu-*",
                  "-fno-gpu-*", "-fhip-*", "-fno-hip-*", "-fcuda-*", "-munsafe-fp-atomics",
                  "-mno-unsafe-fp-atomics", "-mcumode", "-mno-cumode", "-mcode-object-version=*",
                  "-mprintf-kind=*", "-Rpass*", "-save-temps*", "--save-temps*", "-parallel-jobs=*",
                  "-nogpulib", "--rtlib=*", "-unwindlib=*", "--driver-mode=*", "-Xarch_host");
    return true;
}

static bool read_place(struct parser *parser, const char *word)
{
    struct nvcc_request *request = &parser->request;
    const char *value, *kind = starts_with(word, "-I") ? "-I" : "-isystem";
    if (takes_value(parser, word, kind, &value)) {
        if (!is_toolkits_include_folder(value))
            line_add(&request->everywhere, format_or_die("%s%s", kind, value));
    } else if (takes_value(parser, word, "-L", &value)) {
        line_add(&request->library_folders, value);
    } else if (takes_value(parser, word, "-l", &value)) {
        line_add(&request->libraries, value);
    } else if (takes_value(parser, word, "-MF", &value)) {
        request->dependency_file = value;
    } else if (takes_value(parser, word, "-MT", &value) || takes_value(parser, word, "-MQ", &value)) {
        request->dependency_target = value;
    } else if (takes_value(parser, word, "-o", &value)) {
        request->output = value;
    }
    return value;
}

static void read_flag(struct parser *parser, const char *word)
{
    struct nvcc_request *request = &parser->request;
    const char *value;
    parser->has_level |= IS(word, "-O*");
    if (IS(word, "-ffp-contract=*", "-g", "-ggdb*", "-g2", "-g3"))
        line_add(&request->device, word);
    if (IS(word, "--check")) {
        request->checks_host = true;
    } else if (IS(word, "-v", "-###")) {
        *(IS(word, "-v") ? &request->is_verbose : &request->is_dry_run) = true;
    } else if (takes_value(parser, word, "-std=", &value) || takes_value(parser, word, "--std=", &value)) {
        request->standard = value;
    } else if (takes_value(parser, word, "-x", &value)) {
        choose_language(parser, value);
    } else if (IS(word, "-Xlinker")) {
        line_add(&request->inputs, format_or_die("-Wl,%s", value_of(parser, word, word)));
    } else if (IS(word, "-Wl,*", "-shared", "-rdynamic")) {
        line_add(&request->inputs, word);
    } else {
        struct command_line *list =
            concerns_both_sides(word) || IS(word, "-Xclang", "-w", "-fconstexpr-*", "-ftemplate-*")
                ? &request->everywhere
                : &request->host;
        line_add(list, word);
        if (IS(word, "-D", "-U", "-include", "-imacros", "-iquote", "-idirafter", "-Xclang", "--sysroot",
               "-u", "-z"))
            line_add(list, value_of(parser, word, word));
    }
}

struct nvcc_request read_hipcc_options(int count, char **arguments)
{
    struct parser parser = {.request.is_hip = true};
    line_add_expanded(&parser.line, count, arguments);
    add_from_environment(&parser.line, "HIPCC_COMPILE_FLAGS_APPEND");
    add_from_environment(&parser.line, "HIPCC_LINK_FLAGS_APPEND");
    while (parser.next < parser.line.count) {
        const char *word = parser.line.words[parser.next++];
        if (word[0] != '-')
            line_add_all(&parser.request.inputs, &word, *word != '\0');
        else if (!read_phase(&parser.request, word) && !read_for_gpu(&parser, word) &&
                 !read_place(&parser, word))
            read_flag(&parser, word);
    }
    if (!parser.has_level)
        line_add(&parser.request.host, "-O3");
    describe_architecture(&parser);
    return parser.request;
}
