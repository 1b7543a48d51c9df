/* What several commands need. Any failure ends the program. */
#include <errno.h>
#include <libgen.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/commands.h"

void *allocated(void *memory)
{
    if (!memory)
        heddle_die("there is no memory left.");
    return memory;
}

_Noreturn void refuse_usage(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("heddle: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_USAGE);
}

int next_option(int count, char **arguments, const char *letters, const struct option *options,
                const char *usage)
{
    char **word = arguments + optind - 1;
    opterr = 0;
    int option = getopt_long(count + 1, arguments - 1, letters, options, NULL);
    if (option != '?')
        return option;
    /* getopt may have passed over operands, and may or may not have passed the option. */
    while ((*word)[0] != '-' || !(*word)[1])
        word++;
    refuse_usage("'%s' is no option here, or lacks its value; %s", *word, usage);
}

char **operands_after_options(char **arguments, const char *usage)
{
    if (!arguments[optind - 1])
        refuse_usage("%s", usage);
    return arguments + optind - 1;
}

char **operands_without_options(char **arguments, const char *usage)
{
    bool has_separator = *arguments && strcmp(*arguments, "--") == 0;
    if (!arguments[has_separator] || (!has_separator && arguments[0][0] == '-'))
        refuse_usage("%s", usage);
    return arguments + has_separator;
}

char *format_or_die(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return allocated(length < 0 ? NULL : text);
}

const char *without_ending(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && !strchr(dot, '/') ? format_or_die("%.*s", (int)(dot - path), path) : path;
}

char *private_folder(void)
{
    char *program = realpath("/proc/self/exe", NULL);
    if (!program)
        heddle_die("cannot find the heddle program through /proc/self/exe: %s.", strerror(errno));
    char *folder = format_or_die("%s/lib/heddle", dirname(dirname(program)));
    free(program);
    return folder;
}

struct size_text describe_bytes(uint64_t bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    int unit = bytes ? (63 - __builtin_clzll(bytes)) / 10 : 0;
    struct size_text size;
    snprintf(size.text, sizeof size.text, "%.*f %s", unit > 0,
             (double)bytes / (double)(UINT64_C(1) << 10 * unit), units[unit]);
    return size;
}
