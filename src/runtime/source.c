#include "runtime/source.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/bounds.h"
#include "base/location.h"
#include "base/text.h"
#include "runtime/bundle/includes.h"
#include "runtime/bundle/lookup.h"
#include "runtime/bundle/precompile.h"
#include "runtime/compiler.h"
#include "runtime/dependencies.h"
#include "runtime/identity.h"
#include "runtime/job.h"
#include "runtime/tool.h"

static const char extension[] = "source";

/* What clang is to compile, or llvm-link to link. */
struct order {
    const char *const *options;
    const struct heddle_file *source;
    const struct heddle_file *files; /* the headers, or the parts */
    size_t file_count;
    char **includes; /* for job_list_includes, or null */
    const char *prelude;
};

/* The include folder lies so deep that no name leads out of the job's. */
static bool add_headers(struct job *job, const struct heddle_file *headers, size_t count)
{
    char root[PATH_MAX];
    size_t depth = 1, length = (size_t)snprintf(root, sizeof root, "%s", job->folder);
    for (size_t i = 0; i < count; i++) {
        size_t climbs = 1;
        for (const char *dots = headers[i].name; (dots = strstr(dots, "..")); dots++)
            climbs++;
        depth = MAX(depth, climbs);
    }
    for (; depth > 0 && length < sizeof root; depth--)
        length += (size_t)snprintf(root + length, sizeof root - length, "/include");
    if (length >= sizeof root)
        return heddle_fail(job->error, "a header's name climbs too many folders.");
    bool written = job_add_word(job, "-I%s", root) && job_add_word(job, "-I.") &&
                   job_add_word(job, "-ffile-prefix-map=%s/=", root);
    for (size_t i = 0; written && i < count; i++) {
        char *path = heddle_format(job->error, "%s/%s", root, headers[i].name);
        written = path && job_write_file(job, path, "", &headers[i]);
        free(path);
    }
    return written;
}

static bool add_prelude(struct job *job, const char *prelude)
{
    char *path = job_add_word(job, "-include") ? job_add_word(job, "%s/prelude", job->folder) : NULL;
    return path && job_write_file(job, path, "#line 1 \"<built-in>\"\n",
                                  &(struct heddle_file){NULL, prelude, strlen(prelude)});
}

static bool prepare_clang(struct job *job, const void *argument)
{
    const struct order *order = argument;
    bool ready = job_add_word(job, HEDDLE_CLANG) && add_prelude(job, order->prelude) &&
                 (order->file_count == 0 || add_headers(job, order->files, order->file_count)) &&
                 (!order->includes || job_list_includes(job, order->includes));
    for (const char *const *option = order->options; ready && *option; option++)
        ready = job_add_word(job, "%s", *option);
    job->input = heddle_format(job->error, "%s/input", job->folder);
    char *opening = heddle_format(job->error, "#line 1 \"%s\"\n", order->source->name);
    ready = ready && job->input && opening && job_write_file(job, job->input, opening, order->source);
    free(opening);
    /* For a source called "-", clang looks in the working directory before any folder of headers. */
    return ready && job_add_word(job, order->file_count ? "/dev/stdin" : "-");
}

static bool prepare_linker(struct job *job, const void *argument)
{
    const struct order *order = argument;
    bool ready = job_add_word(job, HEDDLE_LLVM_LINK);
    for (size_t i = 0; ready && i < order->file_count; i++) {
        char *path = job_add_word(job, "%s/part %zu", job->folder, i + 1);
        ready = path && job_write_file(job, path, "", &order->files[i]);
    }
    return ready;
}

static bool prepare_translator(struct job *job, const void *argument)
{
    char *path = job_add_word(job, "%s", private_path_of("heddle-compile").text) &&
                         job_add_word(job, "spirv") && job_add_word(job, "--translator") &&
                         job_add_word(job, "%s", heddle_spirv_translator())
                     ? job_add_word(job, "%s/program.spv", job->folder)
                     : NULL;
    return path && job_write_file(job, path, "", argument);
}

/* Lines may be spliced in the middle of a word. */
static bool has_word_at(const char *text, const char *end, const char *word)
{
    while (*word && text < end) {
        if (*text == *word)
            word++;
        else if (!strchr("\\\r\n", *text))
            return false;
        text++;
    }
    return !*word;
}

static bool may_read_more(const char *text, size_t bytes)
{
    static const char *const words[] = {"include", "import", "embed", "__DATE__", "__TIME"};
    for (const char *end = text + bytes; text < end; text++)
        for (size_t i = 0; i < COUNT_OF(words); i++)
            if (*text == *words[i] && has_word_at(text, end, words[i]))
                return true;
    return false;
}

/* An entry is the bitcode, the log, and the size of the bitcode. */
static void store_result(const char *cache, XXH128_hash_t key, const struct heddle_translation *result)
{
    size_t log_bytes = strlen(result->log), bytes = result->bytes + log_bytes + sizeof result->bytes;
    struct cache_entry entry = {.content = malloc(bytes), .bytes = bytes};
    if (!entry.content)
        return;
    char *end = mempcpy(mempcpy(entry.content, result->bitcode, result->bytes), result->log, log_bytes);
    memcpy(end, &result->bytes, sizeof result->bytes);
    cache_store(cache, key, extension, &entry);
    cache_entry_free(&entry);
}

static bool find_result(const char *cache, XXH128_hash_t key, struct heddle_translation *result)
{
    struct cache_entry entry;
    if (!cache_find(cache, key, extension, &entry))
        return false;
    size_t end = entry.bytes - sizeof result->bytes;
    memcpy(&result->bytes, entry.content + end, sizeof result->bytes);
    result->log = strndup(entry.content + result->bytes, end - result->bytes);
    if (result->log) {
        result->bitcode = entry.content;
        entry.content = NULL;
    }
    cache_entry_free(&entry);
    return result->log;
}

static bool find_in_bundle(const struct heddle_device *device, XXH128_hash_t input,
                           struct heddle_translation *result)
{
    struct cache_entry entry;
    if (!bundle_fetch(device, &(struct record){HEDDLE_RECORD_TRANSLATION, input, .name = ""}, &entry))
        return false;
    *result = (struct heddle_translation){entry.content, entry.bytes, strdup("")};
    return true;
}

static bool note_result(XXH128_hash_t input, const char *includes, const struct heddle_translation *result)
{
    if (result->bitcode && includes && *includes)
        includes_record_translation(input, includes, result->bitcode, result->bytes);
    else if (result->bitcode)
        record_in_journal(&(struct record){HEDDLE_RECORD_TRANSLATION, input, .content = result->bitcode,
                                           .bytes = result->bytes});
    return true;
}

/* Bundles store these hashes. */
static XXH128_hash_t hash_files(XXH128_hash_t hash, const struct heddle_file *files, size_t count)
{
    for (const struct heddle_file *file = files; file < files + count; file++)
        hash = hash_onto(hash_onto(hash, file->name, file->name ? strlen(file->name) : 0), file->content,
                         file->bytes);
    return hash;
}

static bool reads_only_input(const char *const *options, const struct heddle_file *source)
{
    for (; *options; options++)
        if (strncmp(*options, "-I", 2) != 0 && may_read_more(*options, strlen(*options)))
            return false;
    return !may_read_more(source->content, source->bytes);
}

static bool translate(const char *cache, const struct order *order, bool is_whole,
                      struct heddle_translation *result, struct heddle_error *error)
{
    XXH128_hash_t clang;
    bool has_cache = cache_check(cache, error);
    if (!identify_file(HEDDLE_CLANG, &clang, error))
        return false;
    XXH128_hash_t key =
        hash_words(hash_files(hash_clang_libraries(XXH3_128bits(&clang, sizeof clang)), order->source, 1),
                   order->options);
    key = hash_onto(key, order->prelude, strlen(order->prelude));
    if (is_whole && find_result(has_cache ? cache : "", key, result))
        return true;
    if (!job_run(cache, prepare_clang, order, result, error))
        return false;
    if (is_whole && result->bitcode)
        store_result(cache, key, result);
    return true;
}

/* A bundle cannot tell whether a new file would be included in place of one that it knows, nor what the date
 * is. So for a source that may read more than itself, clang comes first. */
bool heddle_source_compile(struct heddle_device *device, struct heddle_options options,
                           const struct heddle_file *source, const struct heddle_file *headers,
                           size_t header_count, struct heddle_translation *result, struct heddle_error *error)
{
    *result = (struct heddle_translation){0};
    XXH128_hash_t given = hash_words((XXH128_hash_t){0}, options.words + options.own_count);
    XXH128_hash_t input = hash_files(hash_files(given, source, 1), headers, header_count);
    bool is_whole = reads_only_input(options.words, source);
    if (is_whole && find_in_bundle(device, input, result))
        return true;
    char *includes = NULL;
    struct order order = {options.words,
                          source,
                          headers,
                          header_count,
                          !is_whole && secure_getenv(JOURNAL_VARIABLE) ? &includes : NULL,
                          options.prelude};
    if (!translate(device->info.cache_directory, &order, is_whole, result, error))
        return !is_whole && !result->log && find_in_bundle(device, input, result);
    note_result(input, includes, result);
    free(includes);
    char *log = result->log;
    if (!result->bitcode &&
        bundle_outlives_includes(device, &(struct record){HEDDLE_RECORD_TRANSLATION, input, .name = ""}) &&
        find_in_bundle(device, input, result))
        free(log);
    return true;
}

bool heddle_source_link(struct heddle_device *device, const struct heddle_file *parts, size_t count,
                        struct heddle_translation *result, struct heddle_error *error)
{
    *result = (struct heddle_translation){0};
    XXH128_hash_t input = hash_files((XXH128_hash_t){0}, parts, count);
    if (find_in_bundle(device, input, result))
        return true;
    struct order order = {.files = parts, .file_count = count};
    return job_run(device->info.cache_directory, prepare_linker, &order, result, error) &&
           note_result(input, NULL, result);
}

bool heddle_source_import(struct heddle_device *device, const struct heddle_file *spirv,
                          struct heddle_translation *result, struct heddle_error *error)
{
    *result = (struct heddle_translation){0};
    XXH128_hash_t input = hash_files((XXH128_hash_t){0}, spirv, 1), tools[2];
    if (find_in_bundle(device, input, result))
        return true;
    const char *cache = device->info.cache_directory;
    bool has_cache = cache_check(cache, error);
    if (!compiler_identify(&tools[0], error) || !identify_file(heddle_spirv_translator(), &tools[1], error))
        return false;
    XXH128_hash_t key = hash_onto(input, tools, sizeof tools);
    if (!find_result(has_cache ? cache : "", key, result)) {
        if (!job_run(cache, prepare_translator, spirv, result, error))
            return false;
        if (result->bitcode)
            store_result(cache, key, result);
    }
    return note_result(input, NULL, result);
}
