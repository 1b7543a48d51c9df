/* A device's mapping table: which host storage is present there, and where. */
#ifndef HEDDLE_OPENMP_TABLE_H
#define HEDDLE_OPENMP_TABLE_H

#include <pthread.h>

#include "openmp/mapping.h"

enum {
    TABLE_SPARE_LIMIT = 64,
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
    int transfer_count;       /* directives that are copying without the lock */

    /* Discarded mappings with their storage, oldest first, so that a repeated directive allocates nothing. */
    struct mapping *spares[TABLE_SPARE_LIMIT];
    int spare_count;
    size_t spare_bytes;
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

/* The lock is free between these two. The caller marks the mappings that it copies as in_transfer before the
 * first, and clears that after the second. */
void table_begin_transfer(struct table *table);
void table_end_transfer(struct table *table);

/* A counted mapping with storage of its own, not yet in the table. Null is a failure. `alignment` is 0, or
 * what the base needs beyond HEDDLE_MEMORY_ALIGNMENT. */
struct mapping *table_allocate(struct table *table, const void *base, const void *begin, size_t bytes,
                               size_t alignment, struct heddle_error *error);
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
