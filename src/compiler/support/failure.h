/* The compiler ends at its first error, so running out of memory needs no handling by callers. */
#ifndef HEDDLE_COMPILER_SUPPORT_FAILURE_H
#define HEDDLE_COMPILER_SUPPORT_FAILURE_H

/* What printf would print, from malloc. */
char *format_text(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Prints one sentence to standard error and exits with status 1. */
_Noreturn void compiler_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
