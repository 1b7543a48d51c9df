/* What the unit tests have in common. cmocka's assertions belong on the main thread's own stack, so tasks and
 * kernels record what they see. */
#ifndef HEDDLE_TESTS_UNIT_SUPPORT_H
#define HEDDLE_TESTS_UNIT_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define TEST(name) static void name(__attribute__((unused)) void **state)

void assert_contains(const char *text, const char *part);

/* A path in a private folder that is removed at exit. It stays valid until then. */
const char *scratch(const char *name);
/* Creates the folders that it needs. */
void write_file(const char *path, const char *text);
/* Valid until the next call. A missing file is empty. */
const char *read_file(const char *path);

/* Calls `body` on that many threads at once, each with its number. */
void on_threads(int count, void (*body)(int number));
/* The exit status of a child process that returns what `body` does, or -1 after a signal. */
int in_child(int (*body)(void));

/* Puts a shell script where the runtime looks for the compiler. It finds its files in $input and $output. */
void install_compiler(const char *script);
const char *installed_compiler(void);
/* The arguments of each run since it was installed, a line for each. */
const char *compiler_runs(void);
int compiler_run_count(void);

#endif
