#include "runtime/cache_directory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/log.h"
#include "base/text.h"
#include "runtime/files.h"

/* In a sticky parent, such as /tmp, others may add names but cannot replace ours. */
static bool check_folder(const char *path, bool is_parent, struct heddle_error *error)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return heddle_fail(error, "%s: %s", path, strerror(errno));
    if (!S_ISDIR(status.st_mode))
        return heddle_fail(error, "%s is not a directory", path);
    if (!has_trusted_owner(&status))
        return heddle_fail(error, "%s belongs to another user", path);
    if (!(is_parent && (status.st_mode & S_ISVTX)) && others_may_write(path, &status))
        return heddle_fail(error, "other users can write to %s", path);
    return true;
}

/* `path` is absolute and has no links. Whoever can write to a parent can replace the directory. */
static bool check_lineage(const char *path, struct heddle_error *error)
{
    char *parent = strdup(path);
    if (!parent)
        return heddle_fail(error, "%s", strerror(ENOMEM));
    bool safe = check_folder(path, false, error);
    for (char *slash; safe && (slash = strrchr(parent, '/'));) {
        *slash = '\0';
        safe = check_folder(*parent ? parent : "/", true, error);
    }
    free(parent);
    return safe;
}

bool cache_directory_revisit(const char *directory, struct heddle_error *error)
{
    return make_with_parents(directory, error) && check_lineage(directory, error);
}

static bool check_access(const char *path, struct heddle_error *error)
{
    if (faccessat(AT_FDCWD, path, R_OK | W_OK | X_OK, AT_EACCESS) != 0)
        return heddle_fail(error, "%s cannot be written (%s)", path, strerror(errno));
    struct statvfs mount;
    if (statvfs(path, &mount) == 0 && (mount.f_flag & ST_NOEXEC))
        return heddle_fail(error, "%s is on a file system that is mounted noexec", path);
    return true;
}

static char *try_directory(const char *path, struct heddle_error *error)
{
    if (!make_with_parents(path, error))
        return NULL;
    char *real = realpath(path, NULL);
    if (!real)
        heddle_fail(error, "%s: %s", path, strerror(errno));
    else if (check_lineage(real, error) && check_access(real, error))
        return real;
    free(real);
    return NULL;
}

/* A fixed name lets later runs find their kernels. Anybody may have taken it first, even with a link. */
static char *try_temporary_directory(const char *parent, struct heddle_error *error)
{
    char *fixed = heddle_format(error, "%s/heddle-cache-%u", parent, geteuid());
    char *unique = fixed ? heddle_format(error, "%s-XXXXXX", fixed) : NULL;
    char *chosen = NULL;
    if (unique && make_with_parents(fixed, error) && check_folder(fixed, false, error))
        chosen = try_directory(fixed, error);
    if (unique && !chosen && mkdtemp(unique)) {
        chosen = try_directory(unique, error);
        if (!chosen)
            rmdir(unique);
    }
    free(fixed);
    free(unique);
    return chosen;
}

static char *read_only; /* set before any other thread can ask */

const char *cache_directory_read_only(void)
{
    return read_only;
}

static char *try_for_reading(const char *path)
{
    char *real = realpath(path, NULL);
    if (real && check_lineage(real, &(struct heddle_error){0}) &&
        faccessat(AT_FDCWD, real, R_OK | X_OK, AT_EACCESS) == 0)
        return real;
    free(real);
    return NULL;
}

char *cache_directory_choose(const struct heddle_settings *settings, struct heddle_error *error)
{
    struct heddle_error cause = {.message = "HOME is not set"};
    char *chosen = *settings->cache_directory ? try_directory(settings->cache_directory, &cause) : NULL;
    free(read_only);
    read_only = chosen ? NULL : try_for_reading(settings->cache_directory);
    if (chosen)
        return chosen;

    const char *parents[] = {secure_getenv("TMPDIR"), "/tmp", "/var/tmp"};
    for (size_t i = 0; !chosen && i < COUNT_OF(parents); i++)
        if (parents[i] && *parents[i] == '/')
            chosen = try_temporary_directory(parents[i], error);
    if (!chosen)
        heddle_fail(error,
                    "there is no place for the kernel cache: %s, and %s. Set HEDDLE_CACHE_DIR to a directory "
                    "that only you can write.",
                    cause.message, error->message);
    else if (read_only)
        heddle_log("new kernels go to %s, because %s", chosen, cause.message);
    else if (settings->cache_directory_was_named)
        fprintf(stderr,
                "heddle: warning: HEDDLE_CACHE_DIR is not used, because %s. Kernels go to %s until it names "
                "a directory that only you can write.\n",
                cause.message, chosen);
    else
        heddle_log("the kernel cache is in %s, because %s", chosen, cause.message);
    return chosen;
}

/* Only a trial shows what a quota leaves. */
static bool has_room(const char *directory, size_t bytes)
{
    enum { RESULT_BYTES = 2 << 20 };
    struct rlimit largest_file = {0};
    getrlimit(RLIMIT_FSIZE, &largest_file);
    int file = open(directory, O_TMPFILE | O_WRONLY | O_CLOEXEC, S_IRUSR | S_IWUSR);
    bool fits = file >= 0 && (bytes + RESULT_BYTES > largest_file.rlim_cur ||
                              fallocate(file, 0, 0, (off_t)(bytes + RESULT_BYTES)) == 0);
    bool is_full = !fits && (errno == ENOSPC || errno == EDQUOT || errno == EROFS);
    if (file >= 0)
        close(file);
    return !is_full;
}

char *cache_directory_with_room(const char *directory, size_t bytes)
{
    if (has_room(directory, bytes))
        return NULL;
    const char *parents[] = {secure_getenv("TMPDIR"), "/tmp", "/var/tmp", "/dev/shm"};
    for (size_t i = 0; i < COUNT_OF(parents); i++) {
        char *spare = parents[i] && *parents[i] == '/'
                          ? try_temporary_directory(parents[i], &(struct heddle_error){0})
                          : NULL;
        if (spare && has_room(spare, bytes)) {
            heddle_log("the kernel cache %s is full, so %s stands in for it", directory, spare);
            return spare;
        }
        free(spare);
    }
    return NULL;
}
