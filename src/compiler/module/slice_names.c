#include "compiler/module/slice_names.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/support/failure.h"

static const char *last_line_mark(const char *name)
{
    const char *last = NULL;
    for (const char *mark = name; (mark = strstr(mark, "_l")); mark++)
        if (isdigit((unsigned char)mark[2]))
            last = mark;
    return last;
}

struct kernel_name parse_kernel_name(const char *name)
{
    const char *mark = last_line_mark(name);
    int start = 0;
    if (sscanf(name, "__omp_offloading_%*[0-9a-f]_%*[0-9a-f]_%n", &start) == EOF || !start || !mark ||
        mark < name + start)
        return (struct kernel_name){.whole = name};
    char *count;
    unsigned line = strtoul(mark + strlen("_l"), &count, 10);
    return (struct kernel_name){name, name + start, (int)(mark - name - start), line, count};
}

static bool is_generated(const char *name)
{
    return starts_with(name, "_omp_") || starts_with(name, ".omp") || starts_with(name, "heddle.dispatch") ||
           strstr(name, "omp_outlined") || starts_with(name, "__omp_");
}

static int length_without_number(const char *name)
{
    int length = (int)strlen(name);
    while (length > 0 && isdigit((unsigned char)name[length - 1]))
        length--;
    return length;
}

char *name_in_slice(const char *name, bool is_private, const struct kernel_name *kernel)
{
    if (kernel->function && starts_with(name, kernel->whole)) {
        const char *rest = name + strlen(kernel->whole);
        return format_text("__omp_offloading_0_0_%.*s_l%u%s%.*s", kernel->function_length, kernel->function,
                           kernel->line, kernel->count, length_without_number(rest), rest);
    }
    /* With a dot in front, it cannot be the name of anything that is linked in. */
    if (is_private)
        return format_text(".%.*s", length_without_number(name), name);
    bool is_numbered = is_generated(name) && strcmp(name, kernel->whole) != 0;
    return format_text("%.*s", is_numbered ? length_without_number(name) : (int)strlen(name), name);
}
