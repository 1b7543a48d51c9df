#include "cli/suppressions.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/names.h"
#include "check/kinds.h"
#include "cli/commands.h"
#include "cli/event_reader.h"

unsigned parse_kind(const char *source, char *name)
{
    for (char *underscore = name; (underscore = strchr(underscore, '_'));)
        *underscore = '-';
    for (unsigned kind = 0; bug_names[kind]; kind++)
        if (strcasecmp(bug_names[kind], name) == 0)
            return 1U << kind;
    refuse_usage("%s: '%s' is no kind of bug. Did you mean '%s'? The kinds are %s.", source, name,
                 nearest_name(name, strlen(name), bug_names), list_names(bug_names).text);
}

static char *trimmed(char *text)
{
    for (size_t length = strlen(text); length > 0 && isspace((unsigned char)text[length - 1]); length--)
        text[length - 1] = '\0';
    return text + strspn(text, " \t");
}

/* A line of the summary, or the start of a report, may have been pasted in as it is. */
static void add_rule(json_t *rules, char *line, const char *source)
{
    int skipped = 0;
    /* NOLINTNEXTLINE(cert-err33-c,cert-err34-c): `skipped` tells */
    sscanf(line, "%*[0-9] x %n", &skipped);
    skipped = strncmp(line, "heddle: ", strlen("heddle: ")) == 0 ? (int)strlen("heddle: ") : skipped;
    char *rest = line + skipped, *kind = strsep(&rest, ": \t");
    char *place = rest ? rest + strspn(rest, ": \t") : "", *message = strstr(place, ": ");
    unsigned kinds = strcmp(kind, "*") == 0 ? ~0U : parse_kind(source, kind);
    if (message)
        *message = '\0';
    if (!*place)
        refuse_usage("%s: a file, a file and line, or a function has to follow '%s'. A star stands for any.",
                     source, kind);
    place += strncmp(place, "./", 2) == 0 ? 2 : 0;
    json_array_append_new(rules, allocated(json_pack("[Io]", (json_int_t)kinds, json_from_bytes(place))));
}

void read_suppressions(json_t *rules, const char *path)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    FILE *file = fopen(path, "re");
    char *line = NULL;
    size_t room = 0;
    ssize_t length;
    for (int number = 1; file && (length = getline(&line, &room, file)) >= 0; number++) {
        if (strlen(line) != (size_t)length)
            refuse_usage("%s is not plain text. Save it as UTF-8.", path);
        char *text =
            line +
            (strncmp(line, byte_order_mark, strlen(byte_order_mark)) == 0 ? strlen(byte_order_mark) : 0);
        /* NOLINTBEGIN(clang-analyzer-security.ArrayBound): a letter as the index into ctype's table */
        for (char *sign = text; (sign = strchr(sign, '#')); sign++)
            if (sign == text || isspace((unsigned char)sign[-1]))
                sign[0] = sign[1] = '\0';
        char *source = format_or_die("%s:%d", path, number);
        if (*trimmed(text))
            add_rule(rules, trimmed(text), source);
        /* NOLINTEND(clang-analyzer-security.ArrayBound) */
        free(source);
    }
    if (!file || ferror(file))
        refuse_usage("cannot read %s: %s.", path, strerror(errno));
    free(line);
    fclose(file);
}

/* A path may be given from any of its folders on. */
static bool matches(const char *pattern, const char *text)
{
    for (; text; text = strchr(text, '/') ? strchr(text, '/') + 1 : NULL)
        if (strcmp(pattern, text) == 0 || fnmatch(pattern, text, 0) == 0)
            return true;
    return false;
}

static bool matches_place(const char *pattern, const char *place)
{
    const char *colon = place ? strrchr(place, ':') : NULL;
    char *file = colon ? format_or_die("%.*s", (int)(colon - place), place) : NULL;
    bool does = matches(pattern, place) || matches(pattern, file);
    free(file);
    return does;
}

static const char *text_of(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static bool matches_access(const char *pattern, const json_t *access)
{
    json_t *frame;
    size_t i;
    bool does = matches_place(pattern, text_of(access, "location")) ||
                matches_place(pattern, text_of(access, "kernel"));
    json_array_foreach(json_object_get(access, "stack"), i, frame)
    {
        char *place = format_or_die("%s:%lld", text_of(frame, "file"),
                                    json_integer_value(json_object_get(frame, "line")));
        does = does || matches(pattern, text_of(frame, "function")) || matches_place(pattern, place);
        free(place);
    }
    return does;
}

bool is_suppressed(const json_t *rules, const json_t *report)
{
    unsigned kind = 0;
    while (bug_names[kind] && strcmp(bug_names[kind], text_of(report, "kind")) != 0)
        kind++;
    json_t *rule;
    size_t i;
    json_array_foreach(rules, i, rule)
    {
        const char *pattern = json_string_value(json_array_get(rule, 1));
        if ((json_integer_value(json_array_get(rule, 0)) >> kind & 1) &&
            (matches_access(pattern, report) || matches_access(pattern, json_object_get(report, "other"))))
            return true;
    }
    return false;
}
