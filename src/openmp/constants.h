/* clang maps a const variable `tofrom` like any other, and the copy back would fault. */
#ifndef HEDDLE_OPENMP_CONSTANTS_H
#define HEDDLE_OPENMP_CONSTANTS_H

#include <stdbool.h>

/* Whether the address is in a read-only part of the program or one of its libraries. */
bool is_host_constant(const void *address);

#endif
