/* Images register, and may launch kernels, from constructors. Those run under the dynamic loader's lock, and
 * opening a module may itself need that lock. So registration only takes notes, and no mutex is held while a
 * module is opened. */
#include "openmp/images.h"

#include <omp.h>
#include <stdatomic.h>
#include <stdlib.h>

#define uthash_fatal(message) allocated(NULL)
#include <uthash.h>
#include <utlist.h>

#include "openmp/allocation.h"
#include "openmp/libomp.h"
#include "openmp/report.h"
#include "openmp/variables.h"
#include "runtime/queue.h"

/* A bit for each fits in one word. */
enum { DEVICE_LIMIT = 64 };

enum bareness { BARENESS_UNKNOWN, BARE, NOT_BARE };

struct kernel_record {
    const void *key;
    const char *name;
    struct image *image;
    _Atomic enum bareness bareness;
    struct heddle_kernel *_Atomic *loaded; /* for each device; allocated under registry_lock, at first use */
    UT_hash_handle hh;
};

struct image {
    struct binary binary;
    struct kernel_record *records; /* the array that `kernels` indexes */
    struct kernel_record *kernels;

    pthread_mutex_t load_lock; /* guards the two arrays; taken before a table's lock */
    struct heddle_module *modules[DEVICE_LIMIT];
    struct device *devices[DEVICE_LIMIT];

    /* Under registry_lock. */
    uint64_t mapped_devices; /* those whose tables have the variables */
    int users;               /* the registration, and threads that are loading it */
    struct image *next;
};

/* Shared by loads, so that a fork can wait for all. */
static pthread_rwlock_t loads = PTHREAD_RWLOCK_INITIALIZER;
static pthread_mutex_t registry_lock = PTHREAD_MUTEX_INITIALIZER;
static struct image *images; /* in the order in which they map their variables */
/* Devices that have the variables of all images. Written under registry_lock. */
static _Atomic uint64_t up_to_date_devices;
static struct heddle_module *loaded_module(struct image *image, const struct device *device)
{
    pthread_mutex_lock(&image->load_lock);
    struct heddle_module *module = image->modules[device->number];
    pthread_mutex_unlock(&image->load_lock);
    return module;
}

/* Several threads may each open the module. The first to finish constructs it. */
static void open_and_construct(struct image *image, struct device *device)
{
    const struct offload_image *code = binary_bitcode(&image->binary);
    struct heddle_error error;
    struct heddle_module *module =
        heddle_module_open(device->runtime, code->begin, (size_t)(code->end - code->begin), &error);
    if (!module)
        heddle_die("%s", error.message);
    pthread_mutex_lock(&image->load_lock);
    bool is_first = !image->modules[device->number];
    if (is_first) {
        if (!heddle_module_construct(module, &error))
            heddle_die("%s", error.message);
        image->modules[device->number] = module;
        image->devices[device->number] = device;
        variables_map(device, &image->binary, module);
    }
    pthread_mutex_unlock(&image->load_lock);
    if (!is_first)
        heddle_module_unload(module, &error);
}

static struct heddle_module *load(struct image *image, struct device *device)
{
    int cancellation;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    pthread_rwlock_rdlock(&loads);
    if (!loaded_module(image, device))
        open_and_construct(image, device);
    struct heddle_module *module = loaded_module(image, device);
    pthread_rwlock_unlock(&loads);
    pthread_setcancelstate(cancellation, NULL);
    return module;
}

/* No image is loading or registering during a fork. */
static void hold_images(void)
{
    pthread_rwlock_wrlock(&loads);
    pthread_mutex_lock(&registry_lock);
}

static void resume_images(bool is_child)
{
    pthread_mutex_unlock(&registry_lock);
    if (is_child) /* the lock knows its writer by a thread id that the child does not have */
        pthread_rwlock_init(&loads, NULL);
    else
        pthread_rwlock_unlock(&loads);
}

__attribute__((constructor)) static void watch_forks(void)
{
    static const struct fork_handler handler = {hold_images, resume_images};
    heddle_watch_forks(FORK_OPENMP_IMAGES, &handler);
}

static uint64_t bit_of(const struct device *device)
{
    return UINT64_C(1) << device->number;
}

static void destroy(struct image *image)
{
    for (int number = 0; number < DEVICE_LIMIT; number++) {
        if (!image->modules[number] ||
            !variables_unmap(image->devices[number], &image->binary, image->modules[number]))
            continue;
        struct heddle_error error;
        if (!heddle_module_unload(image->modules[number], &error))
            heddle_die("%s", error.message);
    }
    for (struct kernel_record *record = image->kernels; record; record = record->hh.next)
        free((void *)record->loaded);
    HASH_CLEAR(hh, image->kernels);
    free(image->records);
    free(image);
}

/* Called with registry_lock, which it lets go of. */
static void drop_user_and_unlock(struct image *image)
{
    bool was_last = --image->users == 0;
    pthread_mutex_unlock(&registry_lock);
    if (was_last)
        destroy(image);
}

void images_map_variables(struct device *device)
{
    while (!(atomic_load_explicit(&up_to_date_devices, memory_order_acquire) & bit_of(device))) {
        pthread_mutex_lock(&registry_lock);
        struct image *image = images;
        while (image && (!image->binary.has_variables || (image->mapped_devices & bit_of(device))))
            image = image->next;
        if (!image) {
            atomic_fetch_or_explicit(&up_to_date_devices, bit_of(device), memory_order_release);
            pthread_mutex_unlock(&registry_lock);
            return;
        }
        image->users++;
        pthread_mutex_unlock(&registry_lock);
        load(image, device);
        pthread_mutex_lock(&registry_lock);
        image->mapped_devices |= bit_of(device);
        drop_user_and_unlock(image);
    }
}

/* A kernel in an inline function has one key, but a record in every image that uses it. The first stands. */
static struct kernel_record *find_record(const void *key, const struct source_location *location)
{
    struct kernel_record *record = NULL;
    int devices = device_count();
    pthread_mutex_lock(&registry_lock);
    for (struct image *image = images; image && !record; image = image->next)
        HASH_FIND_PTR(image->kernels, &key, record);
    if (record && !record->loaded)
        record->loaded =
            (struct heddle_kernel * _Atomic *)allocate_zeroed((size_t)devices, sizeof *record->loaded);
    pthread_mutex_unlock(&registry_lock);
    if (!record)
        heddle_die("%s has no device code in the program. Link with heddle cc or heddle c++.",
                   describe_directive(location).text);
    return record;
}

struct heddle_kernel *images_find_kernel(struct device *device, const void *key,
                                         const struct source_location *location)
{
    struct kernel_record *record = find_record(key, location);
    struct heddle_kernel *kernel =
        atomic_load_explicit(&record->loaded[device->number], memory_order_acquire);
    if (kernel)
        return kernel;
    /* First, so that images map their variables in order. */
    images_map_variables(device);
    kernel = heddle_module_kernel(load(record->image, device), record->name);
    if (!kernel)
        heddle_die("the device code of %s lacks the kernel %s. Compile its file with heddle cc, and keep the "
                   "region out of conditions that differ between host and device.",
                   binary_file(&record->image->binary), record->name);
    atomic_store_explicit(&record->loaded[device->number], kernel, memory_order_release);
    return kernel;
}

bool images_kernel_is_bare(const void *key, const struct source_location *location)
{
    struct kernel_record *record = find_record(key, location);
    enum bareness bareness = atomic_load_explicit(&record->bareness, memory_order_relaxed);
    if (bareness == BARENESS_UNKNOWN) {
        bareness = binary_kernel_is_bare(&record->image->binary, record->name) ? BARE : NOT_BARE;
        atomic_store_explicit(&record->bareness, bareness, memory_order_relaxed);
    }
    return bareness == BARE;
}

static void index_kernels(struct image *image)
{
    const struct binary *binary = &image->binary;
    image->records = allocate_zeroed((size_t)(binary->entries_end - binary->entries), sizeof *image->records);
    struct kernel_record *record = image->records;
    for_each_entry (entry, binary) {
        if (!entry_is_kernel(entry))
            continue;
        /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): there is a record for each entry */
        *record = (struct kernel_record){.key = entry->address, .name = entry->name, .image = image};
        HASH_ADD_PTR(image->kernels, key, record);
        record++;
    }
}

HEDDLE_EXPORT void __tgt_register_lib(const struct offload_binary *binary)
{
    struct image *image = allocate_zeroed(1, sizeof *image);
    image->binary = binary_read(binary);
    image->users = 1;
    pthread_mutex_init(&image->load_lock, NULL);
    index_kernels(image);
    if (image->binary.requires_unified_memory)
        devices_require_unified_memory();

    /* The executable's variables may have no way to stand back for a library's. */
    bool goes_first = image->binary.has_variables && binary_is_executable(&image->binary);
    pthread_mutex_lock(&registry_lock);
    if (goes_first)
        LL_PREPEND(images, image);
    else
        LL_APPEND(images, image);
    if (image->binary.has_variables)
        atomic_store_explicit(&up_to_date_devices, 0, memory_order_relaxed);
    pthread_mutex_unlock(&registry_lock);
}

static bool has_destructors(struct image *image)
{
    bool found = false;
    pthread_mutex_lock(&image->load_lock);
    for (int number = 0; number < DEVICE_LIMIT && !found; number++)
        found =
            image->modules[number] && heddle_module_kernel(image->modules[number], HEDDLE_DESTRUCTORS_KERNEL);
    pthread_mutex_unlock(&image->load_lock);
    return found;
}

/* Runs at dlclose and at exit. */
HEDDLE_EXPORT void __tgt_unregister_lib(const struct offload_binary *binary)
{
    /* A program may end with `nowait` regions under way, and they have to finish. But if it ends because its
     * last thread has, libomp has let go of that thread, and a wait would crash. In a parallel region a
     * wait would also be for the program's own tasks, which need not end. */
    if (__kmpc_global_num_threads(NULL) > 0 && !omp_in_parallel())
        __kmpc_omp_taskwait(NULL, __kmpc_global_thread_num(NULL));
    heddle_queues_drain();
    struct image *image = NULL;
    pthread_mutex_lock(&registry_lock);
    LL_SEARCH_SCALAR(images, image, binary.original, binary);
    pthread_mutex_unlock(&registry_lock);
    /* The executable's code stays if it can, for threads and exit handlers that still launch kernels. */
    if (!image || (binary_is_executable(&image->binary) && !has_destructors(image)))
        return;
    devices_forget_names_in(binary);
    pthread_mutex_lock(&registry_lock);
    LL_DELETE(images, image);
    drop_user_and_unlock(image);
}
