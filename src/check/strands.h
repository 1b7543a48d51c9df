/* Iterations and tasks that one thread runs one after another, though nothing says that it has to. */
#ifndef HEDDLE_CHECK_STRANDS_H
#define HEDDLE_CHECK_STRANDS_H

#include "check/access.h"

void hook_strand(uint64_t event, uint64_t number, const void *address, const struct heddle_site *site);

/* The running thread is about to make this access. */
void strands_note(struct record access);
/* Why an earlier access of its block could as well have been made at the same time; null if it could not.
 * This is about those that the course of the threads has ordered. */
const char *strands_part(const struct object *object, struct record earlier, struct record now);

void free_strands(struct checked_thread *thread);

#endif
