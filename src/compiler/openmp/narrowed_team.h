#ifndef HEDDLE_COMPILER_OPENMP_NARROWED_TEAM_H
#define HEDDLE_COMPILER_OPENMP_NARROWED_TEAM_H

#include "compiler/compilation.h"

/* On the body of a `parallel for` that narrow_teams has narrowed, and later on its region. It holds an index
 * into the execution's `teams`. */
#define NARROWED_TEAM_ATTRIBUTE "heddle-narrowed-team"

/* Null if the function has no such attribute. */
struct narrowed_team *narrowed_team_of(const struct compilation *compilation, LLVMValueRef function);

static inline bool runs_alone(const struct narrowed_team *team)
{
    return team && team->width.lanes == 1;
}

#endif
