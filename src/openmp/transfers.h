/* Copies that are under way while the table's lock is free: large ones, and all in a GPU's batch. The
 * directive marks their mappings as in transfer, and other directives wait for those. It waits for none
 * itself while it has marks. */
#ifndef HEDDLE_OPENMP_TRANSFERS_H
#define HEDDLE_OPENMP_TRANSFERS_H

#include "openmp/directive.h"

/* These three are called with the table's lock. */
void transfers_mark(struct directive *directive, struct mapping *mapping);
bool transfers_have_marked(const struct directive *directive, const struct mapping *mapping);

/* Waits until the directive's copies have ended, perhaps without the lock, and clears its marks. */
void transfers_settle(struct directive *directive);

/* Waits for all that the directive has started on a GPU. The program ends if any of it has failed. */
void transfers_wait(const struct directive *directive);

#endif
