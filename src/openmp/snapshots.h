/* A deferred region gets the values that its firstprivate variables had at the directive. clang passes only
 * their addresses, so the plugin adds a copy of each. */
#ifndef HEDDLE_OPENMP_SNAPSHOTS_H
#define HEDDLE_OPENMP_SNAPSHOTS_H

#include "openmp/directive.h"

/* Makes each private item, and the pointers in it, those of its copy. */
void snapshots_use(struct directive *directive);

void snapshots_free(const struct map_clauses *clauses);

#endif
