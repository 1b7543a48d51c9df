#include "runtime/cpu/object.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "abi/placement.h"

/* An earlier release's descriptor is shorter. */
static bool read_descriptor(void *library, struct heddle_kernel_descriptor *descriptor)
{
    const uint64_t *bytes = dlsym(library, HEDDLE_KERNEL_BYTES_SYMBOL);
    const void *stored = dlsym(library, HEDDLE_KERNEL_SYMBOL);
    *descriptor = (struct heddle_kernel_descriptor){.warp_size = HEDDLE_WARP_SIZE};
    if (stored)
        memcpy(descriptor, stored,
               bytes ? MIN(*bytes, sizeof *descriptor)
                     : offsetof(struct heddle_kernel_descriptor, warp_size));
    return stored != NULL;
}

static bool open_file(const char *path, struct kernel_object *object, struct heddle_error *error)
{
    object->library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    /* The loader may not look where SLEEF is, but it takes a library of that name that it has already. */
    if (!object->library) {
        dlopen(HEDDLE_SLEEF, RTLD_NOW | RTLD_LOCAL);
        object->library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    }
    if (object->library && read_descriptor(object->library, &object->descriptor)) {
        object->checks = dlsym(object->library, HEDDLE_CHECK_SYMBOL);
        return true;
    }
    heddle_fail(error, "its code does not load (%s). Build or install Heddle again.", dlerror());
    if (object->library)
        object_close(object);
    return false;
}

/* The loader takes a path that it has seen for the object that it loaded then, and a descriptor's number is
 * soon used again. So each path spells a serial number of its own, in slashes and dots. */
static bool open_from_memory(const struct cache_entry *entry, struct kernel_object *object,
                             struct heddle_error *error)
{
    static atomic_uint serials;
    int file = memfd_create("heddle-kernel", MFD_CLOEXEC);
    bool is_open = false;
    if (file >= 0 && write(file, entry->content, entry->bytes) == (ssize_t)entry->bytes) {
        char path[128], *end = path + sprintf(path, "/proc/%d/fd/", getpid());
        for (unsigned serial = atomic_fetch_add_explicit(&serials, 1, memory_order_relaxed); serial;
             serial /= 2)
            end = stpcpy(end, serial % 2 ? "./" : "/");
        sprintf(end, "%d", file);
        is_open = open_file(path, object, error);
    } else {
        heddle_fail(error, "its code finds no room in memory (%s).", strerror(errno));
    }
    if (file >= 0)
        close(file);
    return is_open;
}

bool object_open(const struct image *image, struct kernel_object *object, struct heddle_error *error)
{
    const struct cache_entry *entry = &image->file;
    /* The cache may have been trimmed or cleared since. */
    if (!entry->path || !open_file(entry->path, object, error))
        return open_from_memory(entry, object, entry->path ? &(struct heddle_error){0} : error);
    /* The same kernel from other lines may have taken the file, or may be loaded from it already. */
    const uint64_t *placement = image->placement ? dlsym(object->library, HEDDLE_PLACEMENT_SYMBOL) : NULL;
    if (!placement || *placement == image->placement)
        return true;
    object_close(object);
    return open_from_memory(entry, object, error);
}

void object_close(struct kernel_object *object)
{
    dlclose(object->library);
}
