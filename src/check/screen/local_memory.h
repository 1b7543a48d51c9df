/* Screening of the memory that only one block has. */
#ifndef HEDDLE_CHECK_SCREEN_LOCAL_MEMORY_H
#define HEDDLE_CHECK_SCREEN_LOCAL_MEMORY_H

#include "check/screen/state.h"

void open_shared_memory(struct screener *worker);
void *screen_local(struct heddle_screen *screen, uint64_t number, uint64_t thread, uint64_t bytes,
                   uint64_t is_teams);
void screen_local_access(struct screener *worker, struct local_area *area,
                         const struct vector_access *access);
/* The block's threads have all met. */
void begin_interval(struct screener *worker);
void close_local_memory(struct screener *worker);

#endif
