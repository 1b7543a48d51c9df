/* The OpenMP routines that read or change a device's mapping table. */
#include <omp.h>
#include <stdio.h>

#include "openmp/images.h"
#include "openmp/parts.h"
#include "openmp/report.h"

enum { SUCCESS = 0, FAILURE = -1 };

/* Null for the host. */
static struct table *lock_table(const char *routine, int number)
{
    struct device *device = device_of_routine(routine, number);
    if (!device)
        return NULL;
    images_map_variables(device);
    pthread_mutex_lock(&device->table.lock);
    return &device->table;
}

static void *translate(const char *routine, const void *host, int number)
{
    struct table *table = lock_table(routine, number);
    if (!table)
        return (void *)host;
    const struct mapping *mapping = table_find_settled(table, host, 1);
    void *on_device = mapping && parts_have(mapping, host, 1) ? mapping_translate(mapping, host) : NULL;
    pthread_mutex_unlock(&table->lock);
    return !on_device && devices_share_host_memory() ? (void *)host : on_device;
}

HEDDLE_EXPORT void *omp_get_mapped_ptr(const void *host, int number)
{
    return translate(__func__, host, number);
}

HEDDLE_EXPORT int omp_target_is_present(const void *host, int number)
{
    return translate(__func__, host, number) != NULL;
}

HEDDLE_EXPORT int omp_target_is_accessible(const void *host, size_t bytes, int number)
{
    (void)bytes; /* either all of the host's memory is accessible, or none */
    return host && (!device_of_routine(__func__, number) || devices_share_host_memory());
}

HEDDLE_EXPORT int omp_target_associate_ptr(const void *host, const void *on_device, size_t bytes,
                                           size_t offset, int number)
{
    if (!host || !on_device || bytes == 0 || bytes > UINTPTR_MAX - (uintptr_t)host)
        return FAILURE;
    struct table *table = lock_table(__func__, number);
    if (!table)
        return FAILURE;
    char *device_begin = (char *)on_device + offset;
    const struct mapping *old = table_find_settled(table, host, bytes);
    bool is_associated = !old || (old->host.begin == (uintptr_t)host && old->device_begin == device_begin);
    if (!old)
        table_insert_fixed(table, MAPPING_ASSOCIATED, host, bytes, device_begin);
    pthread_mutex_unlock(&table->lock);
    return is_associated ? SUCCESS : FAILURE;
}

HEDDLE_EXPORT int omp_target_disassociate_ptr(const void *host, int number)
{
    struct table *table = lock_table(__func__, number);
    if (!table)
        return FAILURE;
    struct mapping *mapping = table_find_settled(table, host, 1);
    bool is_associated =
        mapping && mapping->kind == MAPPING_ASSOCIATED && mapping->host.begin == (uintptr_t)host;
    if (is_associated)
        table_remove(table, mapping);
    pthread_mutex_unlock(&table->lock);
    return is_associated ? SUCCESS : FAILURE;
}

static void print_mapping(int number, const struct mapping *mapping)
{
    int64_t bytes = (int64_t)(mapping->host.end - mapping->host.begin);
    fprintf(stderr, "heddle: device %d has %s at %p, ", number,
            describe_storage(mapping->name, (void *)mapping->host.begin, bytes).text,
            (void *)mapping->device_begin);
    if (mapping->kind == MAPPING_COUNTED)
        fprintf(stderr, "reference count %zu\n", (size_t)parts_count(mapping));
    else
        fputs("reference count infinite\n", stderr);
}

HEDDLE_EXPORT void ompx_dump_mapping_tables(void)
{
    for (int number = 0; number < device_count(); number++) {
        struct table *table = lock_table(__func__, number);
        for (const struct mapping *mapping = NULL; (mapping = table_next(table, mapping));)
            print_mapping(number, mapping);
        pthread_mutex_unlock(&table->lock);
    }
}
