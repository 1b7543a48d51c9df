/* A device's mapping table: which host storage is present there, and where. */
#ifndef HEDDLE_OPENMP_TABLE_H
#define HEDDLE_OPENMP_TABLE_H

#include <pthread.h>

#include "openmp/mapping.h"

enum {
    /* Up to this size a copy takes less time than handing the lock to another thread would. */
    TABLE_LOCKED_COPY_BYTES = 32 << 10,
};

struct table {
    struct heddle_device *device;

    /* Guards what follows and every mapping. The functions below are called with it held. */
    pthread_mutex_t lock;
    pthread_cond_t transfer_done;
    struct range_node *root;
    uint64_t directive_count; /* the source of serial numbers, which start at 1 */
    int transfer_count;       /* directives that have marked mappings as in transfer */
    size_t allocation_count;  /* of the mappings from table_allocate */
};

void table_initialize(struct table *table, struct heddle_device *device);

/* The lowest mapping that overlaps the range, or null. */
struct mapping *table_find(const struct table *table, const void *begin, size_t bytes);
/* The mapping that a pointer refers to: it points into it, or between it and its base. */
struct mapping *table_find_pointee(const struct table *table, const void *pointer);
/* The mapping that holds the byte before a pointer, or null. */
struct mapping *table_find_ending_at(const struct table *table, const void *pointer);
/* As table_find, but it waits while that mapping is in transfer. */
struct mapping *table_find_settled(struct table *table, const void *begin, size_t bytes);

/* The mappings in order of address: the lowest if `mapping` is null, and null after the last. */
struct mapping *table_next(const struct table *table, const struct mapping *mapping);

/* The host storage that a mapping is for. */
struct host_storage {
    const char *base, *begin;
    size_t bytes;
    size_t alignment;    /* 0, or what the base needs beyond HEDDLE_MEMORY_ALIGNMENT */
    bool is_for_members; /* of a struct at the base */
};

/* A counted mapping with storage of its own, not yet in the table. Null is a failure. */
struct mapping *table_allocate(struct table *table, struct host_storage host, struct heddle_error *error);

/* Takes back what table_allocate gave, once it is out of the table. */
void table_discard(struct table *table, struct mapping *mapping);

void table_insert(struct table *table, struct mapping *mapping);
/* Inserts a mapping that is not counted, onto device memory that belongs to someone else. */
struct mapping *table_insert_fixed(struct table *table, enum mapping_kind kind, const void *begin,
                                   size_t bytes, void *device_begin);
/* Also discards it. */
void table_remove(struct table *table, struct mapping *mapping);

/* Mappings whose names lie in this range have none from now on. */
void table_forget_names(struct table *table, const void *begin, const void *end);

#endif
