/* Memory for the checker's own records. */
#ifndef HEDDLE_CHECK_ALLOCATION_H
#define HEDDLE_CHECK_ALLOCATION_H

#include <stddef.h>

_Noreturn void out_of_memory(void);

/* These end the program if there is none. */
void *zeroed(size_t count, size_t item_bytes) __attribute__((returns_nonnull));
void *resized(void *memory, size_t count, size_t item_bytes) __attribute__((returns_nonnull));
char *copy_of(const char *text) __attribute__((returns_nonnull));
/* Zeros that take memory only where they are touched. */
void *shadow_allocate(size_t bytes) __attribute__((returns_nonnull));
void shadow_free(void *shadow);

/* Whole pages of such zeros, or null. */
void *reserve_addresses(size_t bytes);

#endif
