/* What map clauses do to a device's data environment (OpenMP 5.2, section 5.8.3). */
#ifndef HEDDLE_OPENMP_ENVIRONMENT_H
#define HEDDLE_OPENMP_ENVIRONMENT_H

#include "openmp/directive.h"

/* Maps the items, copies them in, attaches pointers, and sets each item's device_base. */
void environment_enter(struct directive *directive);

/* Copies the items out and unmaps them, as far as their reference counts say. */
void environment_exit(struct directive *directive);

/* The same two around a launch. On a GPU they wait only once for the copies and the kernel together, unless
 * they copy storage that was present before. */
void environment_enter_for_kernel(struct directive *directive);
void environment_exit_after_kernel(struct directive *directive);

#endif
