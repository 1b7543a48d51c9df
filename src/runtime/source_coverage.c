/* Coverage of code that is compiled at run time. The counters go into a library of their own, with the part
 * of clang's runtime that adds them to gcov's files when the program ends. */
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/location.h"
#include "base/text.h"
#include "runtime/cache.h"
#include "runtime/files.h"
#include "runtime/source.h"
#include "runtime/tool.h"

static bool save(const char *path, const char *content, size_t bytes, struct heddle_error *error)
{
    FILE *stream = fopen(path, "we");
    bool is_written = stream && fwrite(content, 1, bytes, stream) == bytes;
    if ((stream && fclose(stream) != 0) || !is_written)
        return heddle_fail(error, "%s cannot be written (%s).", path, strerror(errno));
    return true;
}

char *heddle_source_save(const char *folder, const struct heddle_file *source, const char *const *options,
                         struct heddle_error *error)
{
    if (!make_with_parents(folder, error))
        return NULL;
    char *place = realpath(folder, NULL);
    XXH128_hash_t hash = hash_words(XXH3_128bits(source->content, source->bytes), options);
    char *path = heddle_format(error, "%s/%016llx-%s", place ? place : folder, (unsigned long long)hash.low64,
                               source->name);
    free(place);
    if (path && save(path, source->content, source->bytes, error))
        return path;
    free(path);
    return NULL;
}

static bool run(const char *const *command, struct heddle_error *error)
{
    struct tool_outcome outcome;
    if (!tool_run(command, NULL, "an OpenCL program", &outcome, error))
        return false;
    if (outcome.status)
        heddle_fail(error, "%s fails to add coverage: %s", command[0], outcome.printed);
    free(outcome.printed);
    return !outcome.status;
}

static bool cover_in(const char *folder, const char *stem, struct heddle_translation *code,
                     struct heddle_error *error)
{
    char *device = heddle_format(error, "%s/device.bc", folder),
         *host = heddle_format(error, "%s/host.bc", folder),
         *library = heddle_format(error, "%s/counters.so", folder);
    struct private_path compiler = private_path_of("heddle-compile"),
                        driver = private_path_of("libheddle-opencl.so");
    bool is_done = device && host && library && save(device, code->bitcode, code->bytes, error) &&
                   run((const char *[]){compiler.text, "cover", "--arcs", stem, device, host, NULL}, error) &&
                   run((const char *[]){HEDDLE_CLANG, "-shared", "-fPIC", "-fprofile-arcs", host, driver.text,
                                        "-o", library, NULL},
                       error) &&
                   (dlopen(library, RTLD_NOW | RTLD_LOCAL) ||
                    heddle_fail(error, "its counters do not load (%s).", dlerror()));
    if (is_done) {
        free(code->bitcode);
        chmod(device, S_IRUSR | S_IWUSR);
        code->bitcode = read_private_file(device, &code->bytes);
        is_done = code->bitcode || heddle_fail(error, "%s cannot be read.", device);
    }
    free(device);
    free(host);
    free(library);
    return is_done;
}

bool heddle_source_cover(const char *saved, struct heddle_translation *code, struct heddle_error *error)
{
    char *stem = heddle_format(error, "%.*s", (int)(strrchr(saved, '.') - saved), saved),
         *folder = heddle_format(error, "%s.XXXXXX", saved);
    bool has_folder =
        stem && folder &&
        (mkdtemp(folder) || heddle_fail(error, "%s cannot be created (%s).", folder, strerror(errno)));
    bool is_done = has_folder && cover_in(folder, stem, code, error);
    if (has_folder)
        remove_tree(folder);
    if (!is_done) {
        free(code->bitcode);
        code->bitcode = NULL;
    }
    free(stem);
    free(folder);
    return is_done;
}
