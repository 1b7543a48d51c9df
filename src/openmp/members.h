/* Puts right what clang says of the members of a struct that a directive names one by one. */
#ifndef HEDDLE_OPENMP_MEMBERS_H
#define HEDDLE_OPENMP_MEMBERS_H

#include "openmp/directive.h"

/* Gives each item for a reference member the address of that member. */
void members_find_references(struct directive *directive);

/* Does that too. Then it marks the items that span members, and makes each cover all of its own. */
void members_settle(struct directive *directive);

#endif
