/* Screening: a launch runs on the SIMD engine and on all cores, with records that can show it to be free of
 * bugs but cannot describe one. At the least doubt, all that it has written is undone and it is traced
 * instead, one thread at a time. So every report comes from the trace, and does not depend on timing.
 *
 * These are called between check_begin_launch and check_end_launch. */
#ifndef HEDDLE_CHECK_SCREEN_SCREEN_H
#define HEDDLE_CHECK_SCREEN_SCREEN_H

#include <stdbool.h>

#include "abi/screen.h"
#include "check/screen/worker.h"

/* Reads of memory that nothing writes meanwhile need no record. `records` has a flag for each site, set where
 * that guess has failed. The caller keeps it from launch to launch. */
void screen_begin(_Atomic bool *records);

/* Each worker calls these on its own thread. The first gives it its shared memory too. */
struct heddle_screen *screen_open(struct screen_worker engine, char **shared);
void screen_begin_block(struct heddle_screen *screen);

/* Memory that is not checked, and lasts for the attempt. */
void *screen_library_memory(struct heddle_screen *screen, size_t bytes);
bool screen_owns(const void *memory);

enum screen_verdict { SCREEN_CLEAN, SCREEN_AGAIN, SCREEN_SUSPECT };

/* Unless it is clean, memory is as it was before. */
enum screen_verdict screen_end(bool has_failed);

#endif
