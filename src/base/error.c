#include "base/error.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/limits.h"

/* Formats aside, so that a caller may quote the old message in the new one. */
static void set_error(struct heddle_error *error, enum heddle_error_code code, const char *format,
                      va_list arguments)
{
    struct heddle_error fresh = {.code = code};
    vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    *error = fresh;
}

bool heddle_fail(struct heddle_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_error(error, HEDDLE_ERROR_OTHER, format, arguments);
    va_end(arguments);
    return false;
}

bool heddle_fail_as(struct heddle_error *error, enum heddle_error_code code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_error(error, code, format, arguments);
    va_end(arguments);
    return false;
}

bool heddle_out_of_memory(struct heddle_error *error)
{
    struct limit_text limit = describe_memory_limit();
    return heddle_fail_as(error, HEDDLE_ERROR_HOST_MEMORY, "the host is out of memory%s%s.",
                          *limit.text ? ", as " : "", limit.text);
}

_Noreturn void heddle_die(const char *format, ...)
{
    static atomic_flag dying = ATOMIC_FLAG_INIT;
    if (atomic_flag_test_and_set_explicit(&dying, memory_order_relaxed))
        for (;;)
            pause();

    char message[2 * sizeof(struct heddle_error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    fflush(stdout);
    fprintf(stderr, "heddle: %s\n", message);
    /* Not fflush(NULL), which waits for the lock of a stream that another thread is blocked reading. */
    fcloseall();
    _exit(EXIT_FAILURE);
}
