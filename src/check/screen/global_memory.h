/* Screening of global memory. */
#ifndef HEDDLE_CHECK_SCREEN_GLOBAL_MEMORY_H
#define HEDDLE_CHECK_SCREEN_GLOBAL_MEMORY_H

#include "check/screen/state.h"

/* Gives up if the launch may not use the object. */
struct global_area *open_global_area(const struct screener *worker, struct object *object);
void screen_global_access(struct screener *worker, struct global_area *area,
                          const struct vector_access *access);

/* The rest is for when no worker runs. */
bool races_with_other_commands(const struct global_area *area);
void keep_global_writes(const struct global_area *area);
void undo_global_writes(const struct global_area *area);
void close_global_area(struct global_area *area);

#endif
