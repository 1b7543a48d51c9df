#include "base/location.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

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

struct search {
    uintptr_t address;
    struct loaded_range range;
    struct link_map *map;
};

static int look_in(struct dl_phdr_info *file, size_t size, void *argument)
{
    (void)size;
    struct search *search = argument;
    uintptr_t start = UINTPTR_MAX, end = 0;
    for (const Elf64_Phdr *segment = file->dlpi_phdr; segment < file->dlpi_phdr + file->dlpi_phnum; segment++)
        if (segment->p_type == PT_LOAD) {
            start = MIN(start, file->dlpi_addr + segment->p_vaddr);
            end = MAX(end, file->dlpi_addr + segment->p_vaddr + segment->p_memsz);
        }
    if (search->address < start || search->address >= end)
        return false;
    search->range = (struct loaded_range){(const char *)start, (const char *)end};
    for (search->map = _r_debug.r_map; search->map && search->map->l_addr != file->dlpi_addr;)
        search->map = search->map->l_next;
    return true;
}

static struct search search_for(const void *address)
{
    struct search search = {.address = (uintptr_t)address};
    dl_iterate_phdr(look_in, &search);
    return search;
}

struct loaded_range find_loaded_range(const void *address)
{
    return search_for(address).range;
}

bool find_loaded_file(const void *address, struct loaded_file *file)
{
    struct link_map *map = search_for(address).map;
    if (!map)
        return false;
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
