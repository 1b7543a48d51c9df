/* Errors travel as sentences. Libraries return them; only a front end decides to end the process. */
#ifndef HEDDLE_BASE_ERROR_H
#define HEDDLE_BASE_ERROR_H

#include <stdbool.h>

/* For what one of Heddle's shared libraries gives to another, or to a program. */
#define HEDDLE_EXPORT __attribute__((visibility("default")))

/* For a front end whose interface has error codes. */
enum heddle_error_code {
    HEDDLE_NO_ERROR,
    HEDDLE_ERROR_OTHER,
    HEDDLE_ERROR_HOST_MEMORY,
    HEDDLE_ERROR_DEVICE_MEMORY,
    HEDDLE_ERROR_LAUNCH_LIMITS, /* the launch asks for more than the device has */
    HEDDLE_ERROR_COMPILATION,
    HEDDLE_ERROR_KERNEL,      /* the kernel failed while it ran */
    HEDDLE_ERROR_PREDECESSOR, /* a command did not run, as one that it waited for had failed */
};

/* What has made a kernel fail, for a front end that has codes for these. */
enum heddle_fault { HEDDLE_FAULT_OTHER, HEDDLE_FAULT_ASSERTION, HEDDLE_FAULT_ADDRESS, HEDDLE_FAULT_STACK };

struct heddle_error {
    enum heddle_error_code code;
    enum heddle_fault fault; /* with HEDDLE_ERROR_KERNEL */
    char message[1024];
};

/* Sets the message, and returns false so that a caller can write `return heddle_fail(...)`. */
bool heddle_fail(struct heddle_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The same, with another code than HEDDLE_ERROR_OTHER. */
bool heddle_fail_as(struct heddle_error *error, enum heddle_error_code code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* The same, for a small allocation that the host refused. */
bool heddle_out_of_memory(struct heddle_error *error);

/* Prints "heddle: MESSAGE" to standard error, flushes all streams and exits with status 1. It runs no exit
 * handlers, as other threads may be inside the runtime. Of several callers at once, only the first prints. */
_Noreturn void heddle_die(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
