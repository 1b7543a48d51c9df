#include "runtime/dependencies.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "base/system_files.h"
#include "base/toolkit.h"
#include "runtime/cache.h"
#include "runtime/identity.h"
#include "runtime/tool.h"

/* The folder is the first `length` characters. */
static bool identify_in(const char *folder, size_t length, const char *name, XXH128_hash_t *identity)
{
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%.*s%s%s", (int)length, folder, length ? "/" : "", name) <
               (int)sizeof path &&
           identify_file(path, identity, &(struct heddle_error){0});
}

/* The dynamic linker searches LD_LIBRARY_PATH before the folder that the tools name. */
static XXH128_hash_t hash_library(XXH128_hash_t hash, const char *name)
{
    XXH128_hash_t identity = {0};
    bool is_found = false;
    for (const char *folders = getenv("LD_LIBRARY_PATH"); folders && *folders && !is_found;) {
        size_t length = strcspn(folders, ":;");
        is_found = identify_in(folders, length, name, &identity);
        folders = strpbrk(folders, ":;");
        folders = folders ? folders + 1 : NULL;
    }
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s/lib", llvm_prefix());
    if (!is_found)
        identify_in(folder, strlen(folder), name, &identity);
    return hash_onto(hash, &identity, sizeof identity);
}

XXH128_hash_t hash_llvm(XXH128_hash_t hash)
{
    return hash_library(hash, "libLLVM.so." HEDDLE_LLVM_RELEASE);
}

XXH128_hash_t hash_clang_libraries(XXH128_hash_t hash)
{
    return hash_library(hash_llvm(hash), "libclang-cpp.so." HEDDLE_LLVM_RELEASE);
}

XXH128_hash_t hash_libdevice(XXH128_hash_t hash)
{
    XXH128_hash_t identity = {0};
    const char *folder = toolkit_folder();
    identify_in(folder, strlen(folder), LIBDEVICE_IN_TOOLKIT, &identity);
    return hash_onto(hash, &identity, sizeof identity);
}
