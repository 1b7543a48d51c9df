/* Strings on the heap. */
#ifndef HEDDLE_BASE_TEXT_H
#define HEDDLE_BASE_TEXT_H

#include "base/error.h"

/* What printf would print, from malloc. Null is a failure. */
char *heddle_format(struct heddle_error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
