#include "runtime/files.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <grp.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/xattr.h>
#include <unistd.h>

bool has_trusted_owner(const struct stat *status)
{
    return status->st_uid == geteuid() || status->st_uid == 0;
}

/* Many systems give each user a group of the same name, and let that group write all the user's files. */
static bool is_own_private_group(gid_t id)
{
    struct passwd user, *found_user = NULL;
    struct group group, *found_group = NULL;
    char user_text[1024], group_text[1024];
    getpwuid_r(geteuid(), &user, user_text, sizeof user_text, &found_user);
    getgrgid_r(id, &group, group_text, sizeof group_text, &found_group);
    return found_user && found_group && user.pw_gid == id && strcmp(user.pw_name, group.gr_name) == 0 &&
           !group.gr_mem[0];
}

bool others_may_write(const char *path, const struct stat *status)
{
    if (status->st_mode & S_IWOTH)
        return true;
    /* With an access list, the group's bits stand for everybody on the list. */
    return (status->st_mode & S_IWGRP) &&
           (!is_own_private_group(status->st_gid) || getxattr(path, "system.posix_acl_access", NULL, 0) > 0);
}

char *read_private_file(const char *path, size_t *bytes)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (file < 0)
        return NULL;
    struct stat status;
    char *content = NULL;
    if (fstat(file, &status) == 0 && S_ISREG(status.st_mode) && has_trusted_owner(&status) &&
        !(status.st_mode & (S_IWGRP | S_IWOTH))) {
        *bytes = (size_t)status.st_size;
        content = malloc(*bytes + 1);
    }
    for (size_t done = 0; content && done < *bytes;) {
        ssize_t count = TEMP_FAILURE_RETRY(read(file, content + done, *bytes - done));
        if (count <= 0) {
            free(content);
            content = NULL;
        }
        done += (size_t)count;
    }
    close(file);
    return content;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

void remove_tree(const char *path)
{
    enum { OPEN_FOLDERS = 8 };
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

bool make_with_parents(const char *path, struct heddle_error *error)
{
    if (mkdir(path, S_IRWXU) == 0 || errno == EEXIST)
        return true;
    char *parent = errno == ENOENT ? strdup(path) : NULL;
    if (parent) {
        for (char *slash = parent; (slash = strchr(slash + 1, '/')); *slash = '/') {
            *slash = '\0';
            mkdir(parent, S_IRWXU);
        }
        free(parent);
    }
    if (mkdir(path, S_IRWXU) == 0 || errno == EEXIST)
        return true;
    return heddle_fail(error, "%s cannot be created (%s)", path, strerror(errno));
}
