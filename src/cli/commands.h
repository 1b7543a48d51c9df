/* The commands of `heddle`. Each takes the arguments that follow its name, which end with a null, and returns
 * the exit status. */
#ifndef HEDDLE_CLI_COMMANDS_H
#define HEDDLE_CLI_COMMANDS_H

#include <getopt.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

enum { EXIT_USAGE = 2 };

int command_cache(int count, char **arguments);
int command_cc(int count, char **arguments);
int command_check(int count, char **arguments);
int command_cxx(int count, char **arguments);
int command_explain(int count, char **arguments);
int command_fortran(int count, char **arguments);
int command_info(int count, char **arguments);
int command_nvcc(int count, char **arguments);
int command_hipcc(int count, char **arguments);
int command_precompile(int count, char **arguments);
int command_gdb(int count, char **arguments);
int command_profile(int count, char **arguments);
int command_run(int count, char **arguments);
int command_variant(int count, char **arguments);

/* Prints "heddle: MESSAGE" and exits with EXIT_USAGE. */
_Noreturn void refuse_usage(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* getopt_long on a command's arguments. It refuses an option that is unknown or lacks its value. */
int next_option(int count, char **arguments, const char *letters, const struct option *options,
                const char *usage);

/* What follows the options or a "--", up to a null. Both refuse a line that has nothing there. */
char **operands_after_options(char **arguments, const char *usage);
char **operands_without_options(char **arguments, const char *usage);

/* Ends the program if `memory` is null. */
void *allocated(void *memory) __attribute__((returns_nonnull));

char *format_or_die(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));
/* The path up to the last dot of its file's name. */
const char *without_ending(const char *path);

struct size_text {
    char text[32];
};

/* "3.5 MiB" */
struct size_text describe_bytes(uint64_t bytes);

/* Where the libraries are that only Heddle loads, found from where this program really is. From malloc. */
char *private_folder(void);

#endif
