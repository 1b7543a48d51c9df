#include "openmp/report.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "abi/repairs.h"

/* The last `skipped` semicolons of `text` are passed over, since a file name may hold semicolons itself. */
static const char *semicolon_from_end(const char *text, int skipped)
{
    const char *found = text + strlen(text);
    for (int i = 0; found && i <= skipped; i++)
        found = memrchr(text, ';', (size_t)(found - text));
    return found;
}

struct phrase locate_directive(const struct source_location *location)
{
    struct phrase phrase = {""};
    if (!location || !location->text)
        return phrase;
    const char *file = location->text + 1;
    const char *file_end = semicolon_from_end(file, 4);
    long line = file_end ? strtol(semicolon_from_end(file, 3) + 1, NULL, 10) : 0;
    if (line > 0)
        snprintf(phrase.text, sizeof phrase.text, "%.*s:%ld", (int)(file_end - file), file, line);
    return phrase;
}

struct phrase describe_directive(const struct source_location *location)
{
    struct phrase phrase = {"a target directive"}, place = locate_directive(location);
    if (*place.text)
        snprintf(phrase.text, sizeof phrase.text, "the directive at %s", place.text);
    return phrase;
}

struct phrase name_storage(const char *name)
{
    static const char unknown[] = ";unknown;unknown;";
    struct phrase phrase = {""};
    if (name && strncmp(name, unknown, strlen(unknown)) != 0) {
        name += name[0] == ';';
        /* flang has the file's whole path first. */
        if (name[0] == '/' && strchr(name, ';'))
            name = strchr(name, ';') + 1;
        snprintf(phrase.text, sizeof phrase.text, "%.*s", (int)strcspn(name, ";"), name);
        char *addition = strstr(phrase.text, "[:" HEDDLE_ITEM_NAME_MARK "]");
        if (addition)
            *addition = '\0';
    }
    return phrase;
}

struct phrase describe_storage(const char *name, const void *begin, int64_t bytes)
{
    struct phrase phrase, expression = name_storage(name);
    if (*expression.text)
        snprintf(phrase.text, sizeof phrase.text, "'%s' (%" PRId64 " bytes)", expression.text, bytes);
    else
        snprintf(phrase.text, sizeof phrase.text, "%" PRId64 " bytes at %p", bytes, begin);
    return phrase;
}
