#include "runtime/cache_size.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#include "base/bounds.h"
#include "base/log.h"
#include "base/settings.h"
#include "runtime/files.h"

enum {
    KEY_DIGITS = 32,
    WORK_SECONDS = 600,
    /* Times of use are this coarse, so that a warm start as a rule writes nothing. */
    USE_SECONDS = 3600,
    /* Looking at every file takes long, so it is done about this often while the cache grows by its limit. */
    LOOKS_PER_FILL = 32,
};

struct item {
    const char *name;
    struct timespec used;
    uint64_t bytes;
};

static bool is_job_folder(const char *name)
{
    return strncmp(name, JOB_FOLDER_PREFIX, strlen(JOB_FOLDER_PREFIX)) == 0 &&
           strlen(name) == strlen(JOB_FOLDER_PREFIX "XXXXXX");
}

static int is_ours(const struct dirent *file)
{
    static const char *const extensions[] = {".so",     ".ptx", ".cut",   ".manifest",
                                             ".source", ".bc",  ".lanes", ".lock"};
    const char *name = file->d_name;
    for (size_t i = 0; strspn(name, "0123456789abcdef") == KEY_DIGITS && i < COUNT_OF(extensions); i++)
        if (strncmp(name + KEY_DIGITS, extensions[i], strlen(extensions[i])) == 0)
            return true;
    return is_job_folder(name);
}

/* A compiler's input, a lock, or a draft, whose name goes on after its extension. */
static bool may_be_in_work(const struct item *item)
{
    const char *rest = is_job_folder(item->name) ? ".." : item->name + KEY_DIGITS;
    return (strchr(rest + 1, '.') || strcmp(rest, ".bc") == 0 || strcmp(rest, ".lock") == 0) &&
           time(NULL) - item->used.tv_sec < WORK_SECONDS;
}

static int by_use(const void *left, const void *right)
{
    const struct timespec *a = &((const struct item *)left)->used, *b = &((const struct item *)right)->used;
    return a->tv_sec != b->tv_sec ? (a->tv_sec > b->tv_sec) - (a->tv_sec < b->tv_sec)
                                  : (int)(a->tv_nsec - b->tv_nsec);
}

static void remove_oldest(const char *directory, struct item *items, uint64_t limit,
                          struct cache_usage *usage)
{
    const struct item *end = items + usage->entries;
    qsort(items, usage->entries, sizeof *items, by_use);
    for (const struct item *item = items; item < end && (usage->bytes > limit || limit == 0); item++) {
        if (limit > 0 && may_be_in_work(item))
            continue;
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%s", directory, item->name);
        remove_tree(path);
        usage->entries--;
        usage->bytes -= item->bytes;
        usage->removed_entries++;
        usage->removed_bytes += item->bytes;
    }
}

bool heddle_cache_trim(const char *directory, uint64_t limit, struct cache_usage *usage,
                       struct heddle_error *error)
{
    *usage = (struct cache_usage){0};
    struct dirent **files;
    int count = scandir(directory, &files, is_ours, NULL);
    if (count < 0)
        return heddle_fail(error, "the cache %s cannot be read (%s).", directory, strerror(errno));
    struct item *items = calloc((size_t)count + 1, sizeof *items);
    for (int i = 0; items && i < count; i++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%s", directory, files[i]->d_name);
        struct stat status;
        if (lstat(path, &status) != 0)
            continue;
        items[usage->entries++] = (struct item){files[i]->d_name, status.st_mtim, (uint64_t)status.st_size};
        usage->bytes += (uint64_t)status.st_size;
    }
    bool has_list = items;
    if (has_list)
        remove_oldest(directory, items, limit, usage);
    free(items);
    while (count > 0)
        free(files[--count]);
    free(files);
    return has_list || heddle_out_of_memory(error);
}

void cache_consider_trimming(const char *directory, uint64_t added_bytes, uint64_t chance)
{
    struct heddle_error error;
    const struct heddle_settings *settings = heddle_settings_get(&error);
    if (!settings || chance % (settings->cache_bytes / LOOKS_PER_FILL + 1) > added_bytes)
        return;
    struct cache_usage usage;
    if (!heddle_cache_trim(directory, settings->cache_bytes - settings->cache_bytes / LOOKS_PER_FILL * 2,
                           &usage, &error))
        heddle_log("%s", error.message);
}

void cache_note_use(const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0 && time(NULL) - status.st_mtime > USE_SECONDS)
        utimensat(AT_FDCWD, path, NULL, 0);
}
