/* Running the programs that do the work. Temporary files are in memory, so none is ever left behind. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "abi/cuda_image.h"
#include "cli/commands.h"
#include "cli/files.h"
#include "cli/nvcc/steps.h"
#include "cli/plan.h"
#include "runtime/tool.h"

const char *toolkit_folder(const struct nvcc_request *request)
{
    static const char *folder;
    if (!folder)
        folder = format_or_die("%s/%s", private_folder(), request->is_hip ? "hip" : "cuda");
    return folder;
}

/* CMake learns from these lines how to link. Returns whether the command is to run. */
static bool announce(const struct nvcc_request *request, struct command_line *command)
{
    if (request->is_verbose || request->is_dry_run) {
        char *text = line_as_text(&(struct command_line){command->words + 1, .count = command->count - 1});
        for (char *end = text; (end = strstr(end, "\"\n"));)
            *++end = ' ';
        fprintf(stderr, "#$ %s %s\n", command->words[0], text);
        free(text);
    }
    line_add(command, NULL);
    return !request->is_dry_run;
}

void run_tool(const struct nvcc_request *request, struct command_line *command)
{
    run_tool_into(request, command, NULL);
}

void run_tool_into(const struct nvcc_request *request, struct command_line *command, const char *output)
{
    if (announce(request, command))
        run_directly(command, output);
}

void add_host_compiler(const struct nvcc_request *request, struct command_line *command)
{
    struct stat status;
    const char *named = request->host_compiler;
    if (!named)
        LINE_ADD(command, HEDDLE_CLANGXX, "-Qunused-arguments");
    else
        line_add(command, stat(named, &status) == 0 && S_ISDIR(status.st_mode)
                              ? format_or_die("%s/g++", named)
                              : named);
}

static const char *pack(const struct nvcc_request *request, const char *bitcode, const char *subject)
{
    struct command_line command = {0};
    const char *packed = create_shared_file().path;
    LINE_ADD(&command, format_or_die("%s/heddle-compile", private_folder()), "pack", bitcode, packed);
    struct tool_outcome outcome;
    struct heddle_error error;
    if (!announce(request, &command))
        return packed;
    if (!tool_run(command.words, NULL, NULL, &outcome, &error))
        heddle_die("%s", error.message);
    /* Any warnings come before the error. */
    int length = (int)strlen(outcome.printed) - (outcome.status && *outcome.printed);
    const char *last = outcome.status ? memrchr(outcome.printed, '\n', length) : NULL;
    int warnings = !outcome.status ? length : last ? (int)(last + 1 - outcome.printed) : 0;
    fprintf(stderr, "%.*s", warnings, outcome.printed);
    if (outcome.status)
        heddle_die("the device code of %s cannot be built: %.*s", subject, length - warnings,
                   outcome.printed + warnings);
    return packed;
}

const char *make_image(const struct nvcc_request *request, const char *bitcode, bool is_relocatable,
                       const uint64_t *units, size_t unit_count, const char *subject)
{
    struct mapped_file code = map_file(is_relocatable ? bitcode : pack(request, bitcode, subject));
    const struct heddle_cuda_image header = {HEDDLE_CUDA_MAGIC, is_relocatable, unit_count, code.bytes};
    struct shared_file image = create_shared_file();
    if (fwrite(&header, sizeof header, 1, image.stream) != 1 ||
        (unit_count && fwrite(units, sizeof *units, unit_count, image.stream) != unit_count) ||
        fwrite(code.content, 1, code.bytes, image.stream) != code.bytes || fflush(image.stream) != 0)
        heddle_die("there is no memory left.");
    return image.path;
}
