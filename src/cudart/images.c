#include "cudart/images.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

#include "abi/cuda_image.h"
#include "abi/kernel.h"
#include "cudart/allocations.h"
#include "cudart/commands.h"

struct symbol {
    const void *on_host;
    const char *name;
    struct image *image;
    enum { SYMBOL_KERNEL, SYMBOL_VARIABLE, SYMBOL_MANAGED } kind;
    size_t bytes;                       /* of a managed variable, which is at `on_host` for all devices */
    struct function *_Atomic functions; /* for each device, once a kernel is in use */
    struct symbol *next;                /* of its image */
    UT_hash_handle hh;
};

/* Its symbols are all there before any is used. */
struct image {
    const char *bitcode;
    size_t bytes;
    atomic_size_t references;
    struct heddle_module *_Atomic modules[HEDDLE_MAX_CPU_DEVICES];
    struct symbol *symbols;
    struct image *next;
};

/* Under the lock. Several images may each have a template's kernel, and any of them will do. */
static struct symbol *symbols;
static struct image *images;

/* What clang puts around an image. */
struct wrapper {
    uint32_t magic, version;
    const struct heddle_cuda_image *image;
};

HEDDLE_EXPORT struct image *__cudaRegisterFatBinary(const struct wrapper *wrapper)
{
    const struct heddle_cuda_image *header = wrapper->image;
    if (memcmp(header->magic, HEDDLE_CUDA_MAGIC, sizeof header->magic) != 0)
        heddle_die("the program has an object from another CUDA compiler. Build all its CUDA source with "
                   "'heddle nvcc'.");
    struct image *image = required(malloc(sizeof *image));
    *image = (struct image){(const char *)header + heddle_cuda_bitcode_offset(header), header->bitcode_bytes,
                            .references = 1};
    UNDER_LOCK(LL_PREPEND(images, image));
    return image;
}

HEDDLE_EXPORT void __cudaRegisterFatBinaryEnd(struct image *image)
{
    (void)image;
}

static void add_symbol(struct symbol model)
{
    struct symbol *symbol = required(malloc(sizeof *symbol));
    *symbol = model;
    pthread_mutex_lock(&cuda_lock);
    LL_PREPEND(symbol->image->symbols, symbol);
    HASH_ADD_PTR(symbols, on_host, symbol);
    required(symbol->hh.tbl);
    pthread_mutex_unlock(&cuda_lock);
}

/* clang passes more arguments to these three, which say nothing of use. */
HEDDLE_EXPORT void __cudaRegisterFunction(struct image *image, const void *stub, const char *name)
{
    add_symbol((struct symbol){stub, name, image, .kind = SYMBOL_KERNEL});
}

HEDDLE_EXPORT void __cudaRegisterVar(struct image *image, const void *shadow, const char *name)
{
    add_symbol((struct symbol){shadow, name, image, .kind = SYMBOL_VARIABLE});
}

/* Both sides reach a managed variable through a pointer, and the host may do so before it calls CUDA. */
HEDDLE_EXPORT void __cudaRegisterManagedVar(struct image *image, char **pointer, const void *first_value,
                                            const char *name, size_t bytes, unsigned alignment)
{
    struct device *device;
    if (!*pointer) {
        struct allocation model = {.bytes = bytes + (alignment > HEDDLE_MEMORY_ALIGNMENT ? alignment : 0),
                                   .type = cudaMemoryTypeManaged,
                                   .origin = FROM_ELSEWHERE};
        if (!find_device(0, &device)) {
            model.device = device;
            allocate((void **)pointer, model);
        }
        *pointer = memcpy(__builtin_align_up(required(*pointer), alignment), first_value, bytes);
        heddle_memory_describe(devices[0].core, &(struct heddle_memory_note){*pointer, bytes, .name = name});
    }
    add_symbol((struct symbol){*pointer, name, image, SYMBOL_MANAGED, .bytes = bytes});
}

static void unload(struct image *image, int number)
{
    struct heddle_module *module =
        atomic_exchange_explicit(&image->modules[number], NULL, memory_order_acq_rel);
    if (!module)
        return;
    for (struct symbol *symbol = image->symbols; symbol; symbol = symbol->next) {
        struct function *functions = atomic_load_explicit(&symbol->functions, memory_order_acquire);
        if (functions)
            functions[number] = (struct function){0};
    }
    heddle_module_unload(module, &(struct heddle_error){0});
}

void release_image(struct image *image)
{
    if (atomic_fetch_sub_explicit(&image->references, 1, memory_order_acq_rel) > 1)
        return;
    for (int number = 0; number < HEDDLE_MAX_CPU_DEVICES; number++)
        unload(image, number);
    for (struct symbol *symbol = image->symbols, *next; symbol; symbol = next) {
        next = symbol->next;
        free(atomic_load_explicit(&symbol->functions, memory_order_relaxed));
        free(symbol);
    }
    free(image);
}

/* At the end of the process, or of a library, whose bitcode is about to go. */
HEDDLE_EXPORT void __cudaUnregisterFatBinary(struct image *image)
{
    pthread_mutex_lock(&cuda_lock);
    LL_DELETE(images, image);
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): each is in the table */
    for (struct symbol *symbol = image->symbols; symbol; symbol = symbol->next)
        HASH_DEL(symbols, symbol);
    pthread_mutex_unlock(&cuda_lock);
    for (int number = 0; number < HEDDLE_MAX_CPU_DEVICES; number++)
        if (atomic_load_explicit(&image->modules[number], memory_order_acquire))
            finish_device(&devices[number]);
    release_image(image);
}

void unload_all_images(struct device *device)
{
    for (;;) {
        pthread_mutex_lock(&cuda_lock);
        struct image *image = images;
        while (image && !atomic_load_explicit(&image->modules[device->number], memory_order_acquire))
            image = image->next;
        if (image)
            atomic_fetch_add_explicit(&image->references, 1, memory_order_relaxed);
        pthread_mutex_unlock(&cuda_lock);
        if (!image)
            return;
        unload(image, device->number);
        release_image(image);
    }
}

/* Two threads may both load it, since a lock could deadlock with the dynamic loader's. */
static struct heddle_module *module_on(struct image *image, struct device *device)
{
    struct heddle_module *loaded =
        atomic_load_explicit(&image->modules[device->number], memory_order_acquire);
    if (loaded)
        return loaded;
    struct heddle_error error;
    struct heddle_module *module = heddle_module_load(device->core, image->bitcode, image->bytes, &error);
    if (!module)
        heddle_die("%s", error.message);
    for (const struct symbol *symbol = image->symbols; symbol; symbol = symbol->next) {
        void *pointer = symbol->kind == SYMBOL_MANAGED
                            ? heddle_module_variable(module, symbol->name, &(size_t){0})
                            : NULL;
        if (pointer)
            heddle_memory_write(device->core, pointer, (const void *)&symbol->on_host, sizeof symbol->on_host,
                                &error);
    }
    if (atomic_compare_exchange_strong_explicit(&image->modules[device->number], &loaded, module,
                                                memory_order_acq_rel, memory_order_acquire))
        return module;
    heddle_module_unload(module, &error);
    return loaded;
}

/* The caller gets a reference to its image. */
static struct symbol *find_symbol(const void *on_host, bool is_kernel)
{
    struct symbol *symbol;
    pthread_mutex_lock(&cuda_lock);
    HASH_FIND_PTR(symbols, &on_host, symbol);
    if (symbol && (symbol->kind == SYMBOL_KERNEL) != is_kernel)
        symbol = NULL;
    if (symbol)
        atomic_fetch_add_explicit(&symbol->image->references, 1, memory_order_relaxed);
    pthread_mutex_unlock(&cuda_lock);
    return symbol;
}

static struct function *function_on(struct symbol *symbol, struct device *device)
{
    struct function *functions = atomic_load_explicit(&symbol->functions, memory_order_acquire);
    if (!functions) {
        struct function *made = required(calloc(heddle_device_count(), sizeof *made));
        if (atomic_compare_exchange_strong_explicit(&symbol->functions, &functions, made,
                                                    memory_order_acq_rel, memory_order_acquire))
            functions = made;
        else
            free(made);
    }
    return &functions[device->number];
}

struct heddle_kernel *kernel_named(struct image *image, struct device *device, const char *name)
{
    return heddle_module_kernel(module_on(image, device), name);
}

cudaError_t find_function(const void *stub, struct device *device, struct function **function,
                          struct image **image)
{
    struct symbol *symbol = find_symbol(stub, true);
    REQUIRE(symbol, cudaErrorInvalidDeviceFunction, "%p is not a kernel.", stub);
    *image = symbol->image;
    *function = function_on(symbol, device);
    if (atomic_load_explicit(&(*function)->kernel, memory_order_acquire))
        return cudaSuccess;
    struct heddle_kernel *kernel = kernel_named(*image, device, symbol->name);
    if (!kernel)
        heddle_die(
            "the program launches %s, but its device code has no such kernel. A kernel, and each launch of a "
            "template, has to be the same with and without __CUDA_ARCH__.",
            symbol->name);
    atomic_store_explicit(&(*function)->kernel, kernel, memory_order_release);
    return cudaSuccess;
}

cudaError_t find_variable(const void *symbol, void **address, size_t *bytes)
{
    struct device *device;
    TRY(enter_device(&device));
    struct symbol *found = find_symbol(symbol, false);
    REQUIRE(found, cudaErrorInvalidSymbol, "%p is not a device variable. Pass the variable itself.", symbol);
    *bytes = found->bytes;
    *address = found->kind == SYMBOL_MANAGED
                   ? (void *)symbol
                   : heddle_module_variable(module_on(found->image, device), found->name, bytes);
    release_image(found->image);
    REQUIRE(*address, cudaErrorInvalidSymbol, "the device code lacks the variable at %p.", symbol);
    return cudaSuccess;
}

cudaError_t cudaGetSymbolAddress(void **pointer, const void *symbol)
{
    REQUIRE_POINTER(pointer);
    return find_variable(symbol, pointer, &(size_t){0});
}

cudaError_t cudaGetSymbolSize(size_t *bytes, const void *symbol)
{
    REQUIRE_POINTER(bytes);
    return find_variable(symbol, &(void *){0}, bytes);
}
