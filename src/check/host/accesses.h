/* What the host's own code does to memory, if it is compiled with --check. */
#ifndef HEDDLE_CHECK_HOST_ACCESSES_H
#define HEDDLE_CHECK_HOST_ACCESSES_H

#include <stdbool.h>
#include <stdint.h>

/* Whether it is worth taking the checker's lock for. */
bool may_be_host_bug(const void *address, uint64_t bytes);
void check_host_access(const void *address, uint64_t bytes, unsigned flags, const char *place);

#endif
