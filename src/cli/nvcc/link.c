/* The device link, which joins the relocatable images of objects and archives, and the host's link. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "abi/cuda_image.h"
#include "base/bounds.h"
#include "cli/commands.h"
#include "cli/device_code.h"
#include "cli/files.h"
#include "cli/nvcc/steps.h"

struct units {
    uint64_t *numbers;
    size_t count;
};

static bool add_unit(struct units *units, const char *place)
{
    uint64_t number;
    memcpy(&number, place, sizeof number);
    for (size_t i = 0; i < units->count; i++)
        if (units->numbers[i] == number)
            return false;
    units->numbers = allocated(reallocarray(units->numbers, units->count + 1, sizeof number));
    units->numbers[units->count++] = number;
    return true;
}

/* A program that is linked against one of these would use NVIDIA's or AMD's runtime beside ours. */
static bool is_vendors(const char *name)
{
    static const char *const stems[] = {
        "cuda",      "cudart",   "cudadevrt", "culibos",   "cublas",    "cublasLt",  "cufft",  "cufftw",
        "curand",    "cusolver", "cusparse",  "cudnn",     "cupti",     "nccl",      "nvrtc",  "nvToolsExt",
        "nvidia-ml", "amdhip64", "hipblas",   "hipblaslt", "hipfft",    "hiprand",   "hiprtc", "hipsolver",
        "hipsparse", "rocblas",  "rocfft",    "rocrand",   "rocsolver", "rocsparse", "rccl",   "MIOpen"};
    for (size_t i = 0; i < COUNT_OF(stems); i++) {
        const char *rest = strncmp(name, stems[i], strlen(stems[i])) == 0 ? name + strlen(stems[i]) : "?";
        rest += strncmp(rest, "_static", strlen("_static")) == 0 ? strlen("_static") : 0;
        if (!*rest || strncmp(rest, ".so", strlen(".so")) == 0 || strcmp(rest, ".a") == 0)
            return true;
    }
    return false;
}

/* It comes first on the linker's path. */
static const char *own_folder(const struct nvcc_request *request)
{
    return format_or_die("%s/%s", toolkit_folder(request), request->is_hip ? "lib" : "lib64");
}

static bool has_own(const struct nvcc_request *request, const char *name)
{
    return access(format_or_die("%s/lib%s.so", own_folder(request), name), F_OK) == 0 ||
           access(format_or_die("%s/lib%s.a", own_folder(request), name), F_OK) == 0;
}

static bool is_vendors_file(const char *path)
{
    const char *name = basename(path);
    return strncmp(name, "lib", strlen("lib")) == 0 && is_vendors(name + strlen("lib"));
}

/* Null unless the linker will take an archive from the given folders. */
static const char *find_archive(const struct nvcc_request *request, const char *name)
{
    for (size_t i = 0; i < request->library_folders.count; i++) {
        const char *folder = request->library_folders.words[i];
        char *path = name[0] == ':' ? format_or_die("%s/%s", folder, name + 1)
                                    : format_or_die("%s/lib%s.a", folder, name);
        if (access(format_or_die("%s/lib%s.so", folder, name), F_OK) == 0)
            return NULL;
        if (access(path, F_OK) == 0)
            return path;
    }
    return NULL;
}

static struct command_line files_with_objects(const struct nvcc_request *request,
                                              const struct command_line *inputs)
{
    struct command_line files = {0};
    for (size_t i = 0; i < inputs->count; i++) {
        const char *path = inputs->words[i], *ending = strstr(basename(path), ".so");
        if (path[0] != '-' && !(ending && strchr(".", ending[strlen(".so")])) && !is_vendors_file(path))
            line_add(&files, path);
    }
    for (size_t i = 0; i < request->libraries.count; i++) {
        const char *name = request->libraries.words[i],
                   *archive = is_vendors(name) ? NULL : find_archive(request, name);
        if (archive)
            line_add(&files, archive);
    }
    return files;
}

struct linkage {
    struct units known; /* first those that an earlier device link has taken */
    size_t linked_before;
    struct command_line bitcode;
};

static void take_images(struct linkage *linkage, const struct command_line *files, bool are_relocatable)
{
    for (size_t i = 0; i < files->count; i++) {
        struct mapped_file file = map_file(files->words[i]);
        struct heddle_cuda_image image;
        for (const char *start = NULL; (start = next_cuda_image(file, start, &image));) {
            bool is_new = false;
            for (uint64_t unit = 0; image.is_relocatable == are_relocatable && unit < image.unit_count;
                 unit++)
                is_new |= add_unit(&linkage->known, start + sizeof image + unit * sizeof(uint64_t));
            if (!is_new || !are_relocatable)
                continue;
            struct shared_file copy = create_shared_file();
            if (fwrite(start + heddle_cuda_bitcode_offset(&image), image.bitcode_bytes, 1, copy.stream) !=
                    1 ||
                fflush(copy.stream) != 0)
                heddle_die("there is no memory left.");
            line_add(&linkage->bitcode, copy.path);
        }
    }
}

static struct linkage find_relocatable_code(const struct nvcc_request *request,
                                            const struct command_line *inputs)
{
    struct linkage linkage = {0};
    struct command_line files =
        request->is_dry_run ? (struct command_line){0} : files_with_objects(request, inputs);
    take_images(&linkage, &files, false);
    linkage.linked_before = linkage.known.count;
    take_images(&linkage, &files, true);
    return linkage;
}

/* The first unit's constructor registers the image, and each then has its kernels and variables added to
 * that. */
static const char registration[] =
    "#include <stdlib.h>\n"
    "void *__cudaRegisterFatBinary(const void *);\n"
    "void __cudaUnregisterFatBinary(void *);\n"
    "static void *handle;\n"
    "extern const char heddle_image[] __attribute__((visibility(\"hidden\")));\n"
    "static const struct { unsigned magic, version; const char *image; } wrapper = {0, 1, heddle_image};\n"
    "static void unregister(void) { __cudaUnregisterFatBinary(handle); }\n"
    "static void add_unit(void (*add_symbols)(void *)) {\n"
    "    if (!handle) { handle = __cudaRegisterFatBinary(&wrapper); atexit(unregister); }\n"
    "    add_symbols(handle);\n"
    "}\n";

static void write_registration(const struct nvcc_request *request, struct linkage *linkage, FILE *source)
{
    const uint64_t *units = linkage->known.numbers + linkage->linked_before;
    size_t count = linkage->known.count - linkage->linked_before;
    const char *joined = create_shared_file().path;
    struct command_line command = {0};
    LINE_ADD(&command, HEDDLE_LLVM_LINK, "--suppress-warnings", "-o", joined);
    line_add_all(&command, linkage->bitcode.words, linkage->bitcode.count);
    run_tool(request, &command);
    fprintf(
        source,
        "__asm__(\".pushsection .rodata\\n.balign 8\\nheddle_image: .incbin \\\"%s\\\"\\n.popsection\");\n%s",
        make_image(request, joined, false, units, count, "the linked objects"), registration);
    for (size_t i = 0; i < count; i++)
        fprintf(source,
                "__attribute__((visibility(\"hidden\"))) void " HEDDLE_CUDA_LINKED_PREFIX "%" PRIx64
                "(void (*f)(void *)) { add_unit(f); }\n",
                units[i]);
}

static void write_device_object(const struct nvcc_request *request, struct linkage *linkage,
                                const char *output)
{
    struct shared_file source = create_shared_file();
    if (linkage->bitcode.count)
        write_registration(request, linkage, source.stream);
    if (fflush(source.stream) != 0)
        heddle_die("there is no memory left.");
    struct command_line command = {0};
    LINE_ADD(&command, HEDDLE_CLANG, "-fPIC", "-fno-temp-file", "-c", "-o", output, "-x", "c", source.path);
    run_tool(request, &command);
}

void link_device_code(const struct nvcc_request *request, const struct command_line *inputs,
                      const char *output)
{
    struct linkage linkage = find_relocatable_code(request, inputs);
    write_device_object(request, &linkage, output);
}

void link_program(const struct nvcc_request *request, const struct command_line *inputs, const char *output)
{
    struct command_line command = {0};
    add_host_compiler(request, &command);
    line_add_all(&command, request->host.words, request->host.count);
    for (size_t i = 0; i < request->everywhere.count; i++) {
        const char *flag = request->everywhere.words[i];
        if (strncmp(flag, "-f", 2) == 0 || strncmp(flag, "-stdlib", strlen("-stdlib")) == 0 ||
            strcmp(flag, "-pthread") == 0)
            line_add(&command, flag);
    }
    struct linkage linkage = find_relocatable_code(request, inputs);
    if (linkage.bitcode.count) {
        line_add(&command, create_shared_file().path);
        write_device_object(request, &linkage, command.words[command.count - 1]);
    }
    for (size_t i = 0; i < inputs->count; i++)
        if (!is_vendors_file(inputs->words[i]))
            line_add(&command, inputs->words[i]);
        else if (access(format_or_die("%s/%s", own_folder(request), basename(inputs->words[i])), F_OK) == 0)
            line_add(&command, format_or_die("-l:%s", basename(inputs->words[i])));
    LINE_ADD(&command, "-o", output, format_or_die("-L%s", own_folder(request)));
    for (size_t i = 0; i < request->library_folders.count; i++)
        line_add(&command, format_or_die("-L%s", request->library_folders.words[i]));
    for (size_t i = 0; i < request->libraries.count; i++)
        if (!is_vendors(request->libraries.words[i]) || has_own(request, request->libraries.words[i]))
            line_add(&command, format_or_die("-l%s", request->libraries.words[i]));
    /* CMake learns from the linker's command how to link HIP. */
    if (request->is_hip && request->is_verbose)
        line_add(&command, "-v");
    if (request->is_hip)
        line_add(&command, "-lamdhip64");
    else if (!request->lacks_runtime || line_has(&request->libraries, "cudart") ||
             line_has(&request->libraries, "cudart_static"))
        LINE_ADD(&command, "-lcudadevrt", "-lcudart_static");
    LINE_ADD(&command, "-lstdc++", "-lm");
    run_tool(request, &command);
}
