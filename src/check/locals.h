/* A thread's private variables. */
#ifndef HEDDLE_CHECK_LOCALS_H
#define HEDDLE_CHECK_LOCALS_H

#include "check/state.h"

void *hook_local(uint64_t bytes, uint64_t alignment, uint64_t is_teams, const char *name,
                 const struct heddle_site *site);
void hook_drop_locals(uint64_t count, const struct heddle_site *site);
void drop_all_locals(struct checked_thread *thread);
void trim_spare_locals(void);

#endif
