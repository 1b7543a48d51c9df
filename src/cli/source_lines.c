#include "cli/source_lines.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/system_files.h"
#include "cli/commands.h"
#include "cli/event_reader.h"
#include "runtime/tool.h"

static json_t *look_up(const char *place)
{
    char *copy = allocated(strdup(place + 1)), *file = copy, *address = strsep(&file, " ");
    char *object = format_or_die("--obj=%s", file ? file : "");
    struct tool_outcome outcome = {0};
    tool_run((const char *const[]){HEDDLE_SYMBOLIZER, "--no-debuginfod", object, address, NULL}, NULL, NULL,
             &outcome, &(struct heddle_error){0});
    /* It prints the function and then "file:line:column", first for those that were inlined. */
    char *rest = outcome.status == 0 ? outcome.printed : NULL, *function = strsep(&rest, "\n"),
         *line = strsep(&rest, "\n");
    while (rest && *rest != '\n' && strchr(rest, '\n') && is_header_of_others(line)) {
        function = strsep(&rest, "\n");
        line = strsep(&rest, "\n");
    }
    char *column = line ? strrchr(line, ':') : NULL, *phrase;
    if (column && column - line > 2 && strncmp(column - 2, ":0", 2) != 0)
        phrase = format_or_die("%.*s", (int)(column - path_from_here(line)), path_from_here(line));
    else
        phrase = format_or_die("%s (add -g for the line)",
                               function && *function != '?' ? function : basename(object));
    json_t *text = json_from_bytes(phrase);
    free(phrase);
    free(outcome.printed);
    free(object);
    free(copy);
    return text;
}

const char *path_from_here(const char *path)
{
    char here[PATH_MAX];
    size_t length = getcwd(here, sizeof here) ? strlen(here) : 0;
    return length && strncmp(path, here, length) == 0 && path[length] == '/' ? path + length + 1 : path;
}

const char *source_line_of(const char *place)
{
    static json_t *known;
    if (*place != '@')
        return path_from_here(place);
    if (!known)
        known = allocated(json_object());
    if (!json_object_get(known, place))
        json_object_set_new(known, place, look_up(place));
    return json_string_value(json_object_get(known, place));
}
