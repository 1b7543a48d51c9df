/* Errors travel as sentences. Libraries return them; only a front end decides to end the process. */
#ifndef HEDDLE_BASE_ERROR_H
#define HEDDLE_BASE_ERROR_H

#include <stdbool.h>

/* For what one of Heddle's shared libraries gives to another, or to a program. */
#define HEDDLE_EXPORT __attribute__((visibility("default")))

struct heddle_error {
    char message[1024];
};

/* Sets the message, and returns false so that a caller can write `return heddle_fail(...)`. */
bool heddle_fail(struct heddle_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The same, for a small allocation that the host refused. */
bool heddle_out_of_memory(struct heddle_error *error);

/* Prints "heddle: MESSAGE" to standard error, flushes all streams and exits with status 1. It runs no exit
 * handlers, as other threads may be inside the runtime. Of several callers at once, only the first prints. */
_Noreturn void heddle_die(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
