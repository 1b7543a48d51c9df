/* What front ends tell the checker, beyond what the runtime sees by itself. Without the checker, all of these
 * do nothing. Commands go by the numbers of their events. */
#ifndef HEDDLE_RUNTIME_CHECKING_H
#define HEDDLE_RUNTIME_CHECKING_H

#include <stddef.h>
#include <stdint.h>

#include "abi/manifest.h"
#include "base/error.h"

HEDDLE_EXPORT bool heddle_is_checking(void);
HEDDLE_EXPORT void heddle_check_front_end(enum heddle_language language, bool shares_host_memory);

/* The calling thread's next command comes after this one, which may have ended long ago. */
HEDDLE_EXPORT void heddle_check_follow(uint64_t earlier);
/* The host has learnt that a command has ended, or with 0 that the running one has begun. */
HEDDLE_EXPORT void heddle_check_join(uint64_t number);
/* The program has made a queue beside another. */
HEDDLE_EXPORT void heddle_check_expect_overlap(void);

/* The running command reads or writes these bytes, of the device's or the host's. A transfer tells only of
 * the device's by itself, since its other end may be the runtime's own memory. */
HEDDLE_EXPORT void heddle_check_access(const void *address, size_t bytes, bool writes);
/* What the calling thread does from now on is for the OpenMP directive at this place, or with null for none.
 */
HEDDLE_EXPORT void heddle_check_directive(const char *place);

#endif
