/* A device image on one device: its variables, and its kernels by name. */
#include <stdlib.h>
#include <string.h>

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

#include "abi/kernel.h"
#include "runtime/images.h"
#include "runtime/kernel.h"

struct named_kernel {
    struct heddle_kernel kernel;
    UT_hash_handle hh;
};

struct named_variable {
    const struct heddle_manifest_variable *variable;
    UT_hash_handle hh;
};

struct heddle_module {
    struct kernel_home home;
    void *globals_allocation;
    bool is_constructed;
    struct cache_entry manifest_file;
    struct manifest manifest;
    struct named_kernel *kernels, *kernels_by_name;
    struct named_variable *variables, *variables_by_name;
};

static void describe_needs(const struct manifest *manifest, const struct heddle_manifest_kernel *listed,
                           struct heddle_kernel_info *info)
{
    memcpy(info->required_block, listed->required_block, sizeof info->required_block);
    info->attributes = manifest->text + listed->attributes;
    info->shared_bytes = listed->shared_bytes;
    info->private_bytes = listed->private_bytes;
}

static bool index_kernels(struct heddle_module *module, struct heddle_error *error)
{
    const struct manifest *manifest = &module->manifest;
    module->kernels = calloc(manifest->header->kernel_count + 1, sizeof *module->kernels);
    if (!module->kernels)
        return heddle_out_of_memory(error);
    for (uint64_t i = 0; i < manifest->header->kernel_count; i++) {
        const struct heddle_manifest_kernel *listed = &manifest->kernels[i];
        const char *name = manifest->text + listed->name;
        struct named_kernel *entry = &module->kernels[i];
        entry->kernel.home = &module->home;
        entry->kernel.info = (struct heddle_kernel_info){
            .name = name,
            .location = manifest_location_of(manifest, listed),
            .mode = listed->mode,
            .parameter_count = listed->parameter_count,
            .max_threads = listed->max_threads,
            .max_teams = listed->max_teams,
            .language = manifest_language_of(listed),
            .flags = listed->flags,
            .parameters =
                manifest_lists_parameters(listed) ? manifest->parameters + listed->first_parameter : NULL,
            .text = manifest->text,
        };
        if (entry->kernel.info.language != HEDDLE_LANGUAGE_OPENMP)
            describe_needs(manifest, listed, &entry->kernel.info);
        HASH_ADD_KEYPTR(hh, module->kernels_by_name, name, strlen(name), entry);
        if (!entry->hh.tbl)
            return heddle_out_of_memory(error);
    }
    return true;
}

static bool index_variables(struct heddle_module *module, struct heddle_error *error)
{
    const struct manifest *manifest = &module->manifest;
    module->variables = calloc(manifest->header->variable_count + 1, sizeof *module->variables);
    if (!module->variables)
        return heddle_out_of_memory(error);
    for (uint64_t i = 0; i < manifest->header->variable_count; i++) {
        struct named_variable *entry = &module->variables[i];
        entry->variable = &manifest->variables[i];
        const char *name = manifest->text + entry->variable->name;
        HASH_ADD_KEYPTR(hh, module->variables_by_name, name, strlen(name), entry);
        if (!entry->hh.tbl)
            return heddle_out_of_memory(error);
    }
    return true;
}

static bool allocate_globals(struct heddle_module *module, struct heddle_error *error)
{
    const struct heddle_manifest_header *header = module->manifest.header;
    struct heddle_device *device = module->home.device;
    uint64_t slack = header->globals_alignment > HEDDLE_MEMORY_ALIGNMENT ? header->globals_alignment - 1 : 0;
    char *start = device_allocate(
        (struct memory_request){device, header->globals_bytes + slack, .is_zeroed = true}, error);
    if (!start)
        return false;
    module->globals_allocation = start;
    module->home.globals = start + (-(uintptr_t)start & slack);
    return true;
}

static bool initialize_globals(struct heddle_module *module, struct heddle_error *error)
{
    const struct manifest *manifest = &module->manifest;
    struct heddle_device *device = module->home.device;
    char *globals = module->home.globals;
    for (const struct heddle_manifest_variable *variable = manifest->variables;
         variable < manifest->variables + manifest->header->variable_count; variable++)
        heddle_memory_describe(device,
                               &(struct heddle_memory_note){globals + variable->offset, variable->bytes,
                                                            .name = manifest->text + variable->name});
    for (uint64_t i = 0; i < manifest->header->segment_count; i++) {
        const struct heddle_manifest_segment *segment = &manifest->segments[i];
        if (!device->operations->copy(device, globals + segment->offset, manifest->text + segment->content,
                                      segment->bytes, error))
            return false;
    }
    for (uint64_t i = 0; i < manifest->header->relocation_count; i++) {
        char *place = globals + manifest->relocations[i].offset;
        uint64_t address;
        if (!device->operations->copy(device, &address, place, sizeof address, error))
            return false;
        address += (uintptr_t)globals;
        if (!device->operations->copy(device, place, &address, sizeof address, error))
            return false;
    }
    return true;
}

static const uint64_t hidden_argument = 0;
static const struct heddle_launch one_thread = {
    .grid = {1, 1, 1}, .block = {1, 1, 1}, .arguments = &hidden_argument};

static bool run_if_present(struct heddle_module *module, const char *name, struct heddle_error *error)
{
    struct heddle_kernel *kernel = heddle_module_kernel(module, name);
    return !kernel || heddle_kernel_launch(kernel, &one_thread, error);
}

static void free_module(struct heddle_module *module)
{
    for (struct named_kernel *entry = module->kernels_by_name; entry; entry = entry->hh.next)
        kernel_unload_variants(&entry->kernel);
    HASH_CLEAR(hh, module->kernels_by_name);
    HASH_CLEAR(hh, module->variables_by_name);
    free(module->kernels);
    free(module->variables);
    heddle_memory_release(module->home.device, module->globals_allocation);
    cache_entry_free(&module->manifest_file);
    cuts_free(&module->home.code);
    free(module);
}

static bool refuse_module(struct heddle_error *error)
{
    return heddle_fail(error, "the program's device code cannot be loaded: %s", error->message);
}

static bool prepare_constructors(struct heddle_module *module, struct heddle_error *error)
{
    struct heddle_kernel *kernel = heddle_module_kernel(module, HEDDLE_CONSTRUCTORS_KERNEL);
    return !kernel || heddle_kernel_prepare(kernel, &one_thread, error);
}

struct heddle_module *heddle_module_open(struct heddle_device *device, const void *bitcode, size_t bytes,
                                         struct heddle_error *error)
{
    struct heddle_module *module = calloc(1, sizeof *module);
    if (!module) {
        heddle_out_of_memory(error);
        return NULL;
    }
    module->home.device = device;
    module->home.code.bitcode = (struct bitcode){bitcode, bytes, XXH3_128bits(bitcode, bytes)};
    bool is_indexed =
        manifest_fetch(device, &module->home.code, &module->manifest_file, &module->manifest, error) &&
        index_kernels(module, error) && index_variables(module, error);
    if (!is_indexed)
        refuse_module(error);
    else if (prepare_constructors(module, error))
        return module;
    free_module(module);
    return NULL;
}

bool heddle_module_construct(struct heddle_module *module, struct heddle_error *error)
{
    if (!allocate_globals(module, error) || !initialize_globals(module, error))
        return refuse_module(error);
    module->is_constructed = run_if_present(module, HEDDLE_CONSTRUCTORS_KERNEL, error);
    return module->is_constructed;
}

struct heddle_module *heddle_module_load(struct heddle_device *device, const void *bitcode, size_t bytes,
                                         struct heddle_error *error)
{
    struct heddle_module *module = heddle_module_open(device, bitcode, bytes, error);
    if (!module || heddle_module_construct(module, error))
        return module;
    free_module(module);
    return NULL;
}

bool heddle_module_unload(struct heddle_module *module, struct heddle_error *error)
{
    bool destroyed = !module->is_constructed || run_if_present(module, HEDDLE_DESTRUCTORS_KERNEL, error);
    free_module(module);
    return destroyed;
}

void *heddle_module_variable(const struct heddle_module *module, const char *name, size_t *bytes)
{
    struct named_variable *entry;
    HASH_FIND_STR(module->variables_by_name, name, entry);
    if (!entry)
        return NULL;
    *bytes = entry->variable->bytes;
    return module->home.globals + entry->variable->offset;
}

struct heddle_kernel *heddle_module_kernel(struct heddle_module *module, const char *name)
{
    struct named_kernel *entry;
    HASH_FIND_STR(module->kernels_by_name, name, entry);
    return entry ? &entry->kernel : NULL;
}

size_t heddle_module_variable_bytes(const struct heddle_module *module)
{
    return module->manifest.header->globals_bytes;
}

struct heddle_kernel *heddle_module_kernel_at(struct heddle_module *module, size_t index)
{
    return index < module->manifest.header->kernel_count ? &module->kernels[index].kernel : NULL;
}
