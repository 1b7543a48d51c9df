/* Launches of which nothing comes: all that they have written is unmapped before anything reads it. One array
 * that is thrown away says nothing, as it may be a kernel's scratch. */
#ifndef HEDDLE_CHECK_HOST_RESULTS_H
#define HEDDLE_CHECK_HOST_RESULTS_H

#include "check/objects.h"

/* The launch that is ending has written to the object. All its calls share `result`, which is null at first.
 */
void result_is_left(struct object *object, struct result **result);
void result_is_used(struct object *object);
void result_is_dropped(struct object *object);

#endif
