#include "openmp/variables.h"

#include <utlist.h>

#include "abi/repairs.h"
#include "openmp/allocation.h"
#include "openmp/constants.h"
#include "runtime/checking.h"

/* A module's own copy of a variable. */
struct device_copy {
    void *address; /* null if it has none */
    size_t bytes;
    void *record; /* on the device; may be null */
};

static struct device_copy find_copy(const struct device *device, const struct heddle_module *module,
                                    const struct offload_entry *entry)
{
    char *name = allocate_joined(entry->name, HEDDLE_RECORD_SUFFIX);
    struct device_copy copy = {.record = heddle_module_variable(module, name, &(size_t){0})};
    free(name);
    if (!copy.record) {
        copy.address = heddle_module_variable(module, entry->name, &copy.bytes);
        return copy;
    }
    struct heddle_variable_record record;
    transfer(device->runtime, TO_HOST, copy.record, &record, sizeof record);
    return (struct device_copy){record.address, record.bytes, copy.record};
}

static void add_mirror(const struct device *device, struct mapping *first, void *on_device)
{
    struct mirror *mirror = allocate_zeroed(1, sizeof *mirror);
    mirror->on_device = on_device;
    LL_PREPEND(first->mirrors, mirror);
    first->is_lent = true;
    if (!first->attached)
        return;
    void *value = NULL;
    transfer(device->runtime, TO_HOST, first->device_begin, (void *)&value, sizeof value);
    transfer(device->runtime, TO_DEVICE, on_device, (void *)&value, sizeof value);
}

static void remove_mirror(struct mapping *first, const void *on_device)
{
    struct mirror *mirror = NULL;
    LL_SEARCH_SCALAR(first->mirrors, mirror, on_device, on_device);
    if (mirror)
        LL_DELETE(first->mirrors, mirror);
    free(mirror);
}

/* Several modules define the variable, and the dynamic linker has made one of them. The first copy stands. */
static void borrow(const struct device *device, const struct binary *binary,
                   const struct offload_entry *entry, struct device_copy copy, struct mapping *first)
{
    if (first->kind != MAPPING_VARIABLE || first->device_begin == copy.address ||
        is_host_constant(entry->address))
        return;
    if (copy.record) {
        first->is_lent = true;
        transfer(device->runtime, TO_DEVICE, copy.record, (void *)&first->device_begin,
                 sizeof first->device_begin);
    } else if (entry->flags & ENTRY_LINK) {
        add_mirror(device, first, copy.address);
    } else if (!devices_share_host_memory()) {
        heddle_die(
            "declare-target variable '%s' is defined in %s and in another module, which cannot share one "
            "copy on the device. Compile both with -fPIC, and keep its address out of initializers.",
            entry->name, binary_file(binary));
    }
}

static void map_variable(struct device *device, const struct binary *binary,
                         const struct heddle_module *module, const struct offload_entry *entry)
{
    struct device_copy copy = find_copy(device, module, entry);
    if (!copy.address && (entry->flags & HEDDLE_ENTRY_BY_RECORD))
        return;
    if (!copy.address || copy.bytes != entry->bytes)
        heddle_die("declare-target variable '%s' of %s has %zu bytes on the host and %zu on the device. "
                   "Define it in the same way for both.",
                   entry->name, binary_file(binary), (size_t)entry->bytes, copy.address ? copy.bytes : 0);
    heddle_memory_describe(device->runtime,
                           &(struct heddle_memory_note){copy.address, copy.bytes, .host = entry->address,
                                                        .is_constant = heddle_is_checking() &&
                                                                       is_host_constant(entry->address)});
    /* With unified memory clang makes each variable a pointer to the host's. */
    if (devices_share_host_memory() && !(entry->flags & HEDDLE_ENTRY_BY_RECORD))
        transfer(device->runtime, TO_DEVICE, copy.address, entry->address, copy.bytes);

    struct table *table = &device->table;
    pthread_mutex_lock(&table->lock);
    struct mapping *first = table_find(table, entry->address, copy.bytes);
    if (first) {
        borrow(device, binary, entry, copy, first);
    } else {
        first = table_insert_fixed(table, MAPPING_VARIABLE, entry->address, copy.bytes, copy.address);
        first->name = entry->name;
        first->module = module;
    }
    pthread_mutex_unlock(&table->lock);
}

/* Tells the device code by which address the host knows the function. */
static void introduce_indirect_function(struct device *device, const struct heddle_module *module,
                                        const struct offload_entry *entry)
{
    char *name = allocate_joined(entry->name, HEDDLE_HOST_ADDRESS_SUFFIX);
    size_t bytes = 0;
    void *on_device = heddle_module_variable(module, name, &bytes);
    if (on_device)
        transfer(device->runtime, TO_DEVICE, on_device, (void *)&entry->address, bytes);
    free(name);
}

void variables_map(struct device *device, const struct binary *binary, const struct heddle_module *module)
{
    for_each_entry (entry, binary) {
        if (entry_is_variable(entry))
            map_variable(device, binary, module, entry);
        else if (entry->flags & ENTRY_INDIRECT_FUNCTION)
            introduce_indirect_function(device, module, entry);
    }
}

/* The module's destructors are about to undo what its constructors did, which was to its own copy. */
static void give_back(const struct device *device, const struct heddle_module *module,
                      const struct offload_entry *entry, struct mapping *first)
{
    struct device_copy copy = find_copy(device, module, entry);
    void *own = heddle_module_variable(module, entry->name, &copy.bytes);
    remove_mirror(first, own);
    if (copy.record && own)
        transfer(device->runtime, TO_DEVICE, copy.record, (void *)&own, sizeof own);
}

bool variables_unmap(struct device *device, const struct binary *binary, const struct heddle_module *module)
{
    struct table *table = &device->table;
    bool has_lent = false;
    pthread_mutex_lock(&table->lock);
    for_each_entry (entry, binary) {
        struct mapping *mapping =
            entry_is_variable(entry) ? table_find_settled(table, entry->address, entry->bytes) : NULL;
        if (!mapping)
            continue;
        if (mapping->module != module)
            give_back(device, module, entry, mapping);
        else if (mapping->is_lent)
            has_lent = true;
        else
            table_remove(table, mapping);
    }
    pthread_mutex_unlock(&table->lock);
    return !has_lent;
}
