#include "base/location.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char library_folder[PATH_MAX];
static bool is_private;

/* At load, since the loader's name for the library may be relative and the program may change directory. */
__attribute__((constructor)) static void locate_library(void)
{
    Dl_info library;
    if (!dladdr(library_folder, &library) || !realpath(library.dli_fname, library_folder))
        return;
    char *slash = strrchr(library_folder, '/');
    is_private = strcmp(slash + 1, RUNTIME_LIBRARY) == 0;
    *slash = '\0';
}

struct private_path private_path_of(const char *name)
{
    struct private_path path;
    snprintf(path.text, sizeof path.text, "%s%s/%s", library_folder, is_private ? "" : "/heddle", name);
    return path;
}

bool find_loaded_file(const void *address, struct loaded_file *file)
{
    /* Unlike dladdr, it does not wait for the loader's lock. */
    struct dl_find_object found;
    if (_dl_find_object((void *)address, &found) != 0)
        return false;
    struct link_map *map = found.dlfo_link_map;
    file->load_bias = map->l_addr;
    file->is_library = map->l_prev != NULL;
    const char *name = file->is_library ? map->l_name : "/proc/self/exe", *slash = strrchr(name, '/');
    /* The program may have changed directory since, but the loader has noted the library's folder. */
    char folder[PATH_MAX], path[PATH_MAX + NAME_MAX + 1];
    if (*name != '/' && slash && dlinfo(map, RTLD_DI_ORIGIN, folder) == 0) {
        snprintf(path, sizeof path, "%s%s", folder, slash);
        name = path;
    }
    return realpath(name, file->path) != NULL;
}
