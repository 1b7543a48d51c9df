/* Tells the user's source files from the headers of the system, of the compiler and of Heddle. */
#ifndef HEDDLE_BASE_SYSTEM_FILES_H
#define HEDDLE_BASE_SYSTEM_FILES_H

#include <stdbool.h>
#include <string.h>

/* conda writes another path over this one, so its length must not be compiled in. */
static inline const char *llvm_prefix(void)
{
    static const char *volatile prefix = HEDDLE_LLVM_PREFIX;
    return prefix;
}

static inline bool is_installed_under(const char *prefix, const char *path)
{
    static const char *const folders[] = {"/include/", "/lib/", "/lib64/", "/bin/../"};
    if (strncmp(path, prefix, strlen(prefix)) != 0)
        return false;
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++)
        if (strncmp(path + strlen(prefix), folders[i], strlen(folders[i])) == 0)
            return true;
    return strstr(path, "/sysroot/usr/include/") != NULL;
}

static inline bool is_system_file(const char *path)
{
    return is_installed_under("/usr", path) || is_installed_under(llvm_prefix(), path);
}

static inline bool is_header_of_others(const char *path)
{
    return is_system_file(path) || strstr(path, "/lib/heddle/") != NULL;
}

#endif
