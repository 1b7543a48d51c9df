#include "runtime/job.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "runtime/cache.h"
#include "runtime/cache_directory.h"
#include "runtime/cache_size.h"
#include "runtime/files.h"
#include "runtime/tool.h"

char *job_add_word(struct job *job, const char *format, ...)
{
    char **words = reallocarray(job->words, job->word_count + 2, sizeof *words), *word;
    if (words)
        job->words = words;
    va_list arguments;
    va_start(arguments, format);
    bool has_room = words && vasprintf(&word, format, arguments) >= 0;
    va_end(arguments);
    if (!has_room) {
        heddle_out_of_memory(job->error);
        return NULL;
    }
    words[job->word_count++] = word;
    words[job->word_count] = NULL;
    return word;
}

bool job_write_file(struct job *job, char *path, const char *opening, const struct heddle_file *file)
{
    for (char *slash = path + strlen(job->folder); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
    FILE *stream = fopen(path, "wxe");
    if (!stream && errno == EEXIST)
        return true;
    bool written =
        stream && fputs(opening, stream) >= 0 && fwrite(file->content, 1, file->bytes, stream) == file->bytes;
    if ((stream && fclose(stream) != 0) || !written)
        return heddle_fail(job->error, "%s cannot be written (%s).", path, strerror(errno));
    return true;
}

bool job_list_includes(struct job *job, char **paths)
{
    job->includes = paths;
    return job_add_word(job, "-MMD") && job_add_word(job, "-MV") && job_add_word(job, "-MTx") &&
           job_add_word(job, "-MF%s/includes", job->folder);
}

/* The list is a rule for NMake: "x:" and then the paths, in quotes where they hold a special character. */
static void keep_outside_paths(const struct job *job, char *list)
{
    char *end = list;
    for (const char *at = list + strcspn(list, " "); *(at += strspn(at, " \\\n"));) {
        bool is_quoted = *at == '"';
        const char *path = at + is_quoted;
        size_t length = strcspn(path, is_quoted ? "\"" : " \n");
        at = path + length + (path[length] != '\0');
        if (strncmp(path, job->folder, strlen(job->folder)) != 0 &&
            strncmp(path, "/dev/stdin", length) != 0) {
            memmove(end, path, length);
            end[length] = '\0';
            end += length + 1;
        }
    }
    *end = '\0';
}

static bool read_includes(const struct job *job)
{
    char *path = heddle_format(job->error, "%s/includes", job->folder);
    if (!path)
        return false;
    size_t bytes;
    chmod(path, S_IRUSR | S_IWUSR);
    char *list = read_private_file(path, &bytes);
    free(path);
    if (!list)
        return false;
    list[bytes] = '\0';
    keep_outside_paths(job, list);
    *job->includes = list;
    return true;
}

static bool open_folder(struct job *job, const char *cache)
{
    char *spare = cache_directory_with_room(cache, 0);
    char *folder = heddle_format(job->error, "%s/" JOB_FOLDER_PREFIX "XXXXXX", spare ? spare : cache);
    free(spare);
    if (folder && mkdtemp(folder)) {
        job->folder = folder;
        return true;
    }
    heddle_fail(job->error, "%s takes no new folder (%s). Make room, or set HEDDLE_CACHE_DIR.", cache,
                strerror(errno));
    free(folder);
    return false;
}

static void close_job(struct job *job)
{
    if (job->folder)
        remove_tree(job->folder);
    for (size_t i = 0; i < job->word_count; i++)
        free(job->words[i]);
    free(job->words);
    free(job->folder);
    free(job->input);
}

static bool run_command(struct job *job, struct heddle_translation *result)
{
    const char *output = job_add_word(job, "-o") ? job_add_word(job, "%s/output", job->folder) : NULL;
    struct tool_outcome outcome;
    if (!output ||
        !tool_run((const char *const *)job->words, job->input, "an OpenCL program", &outcome, job->error))
        return false;
    result->log = outcome.printed;
    if (outcome.status == TOOL_REFUSED)
        return true;
    chmod(output, S_IRUSR | S_IWUSR);
    result->bitcode = outcome.status == 0 ? read_private_file(output, &result->bytes) : NULL;
    if (result->bitcode && job->includes && !read_includes(job)) {
        free(result->bitcode);
        result->bitcode = NULL;
    }
    char cause[64];
    tool_describe_end(outcome.status, cause, sizeof cause);
    return result->bitcode || heddle_fail(job->error, "%s made nothing (%s).", job->words[0], cause);
}

bool job_run(const char *cache, job_preparation *prepare, const void *order,
             struct heddle_translation *result, struct heddle_error *error)
{
    for (int tries = 1;; tries++) {
        *result = (struct heddle_translation){0};
        struct job job = {.error = error};
        bool has_run = cache_check(cache, error) && open_folder(&job, cache) && prepare(&job, order) &&
                       run_command(&job, result);
        bool was_cleared = !result->bitcode && job.folder && access(job.folder, F_OK) != 0;
        close_job(&job);
        if (!was_cleared || tries == CACHE_TRIES)
            return has_run;
        free(result->log);
    }
}
