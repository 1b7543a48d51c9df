/* The bounds of what malloc and its kin have given out. struct heddle_host describes these. */
#ifndef HEDDLE_HOST_CHECK_HEAP_H
#define HEDDLE_HOST_CHECK_HEAP_H

#include "abi/host_check.h"

struct heddle_heap_block find_block(const void *address, const void *hint);
void mark_block(const void *start);

#endif
