#include "cli/sarif.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check/kinds.h"
#include "cli/commands.h"

static const char *text_of(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static json_t *uri_of(const char *path, size_t length)
{
    char *uri = allocated(malloc(sizeof "file://" + length * strlen("%20"))),
         *end = stpcpy(uri, *path == '/' ? "file://" : "");
    for (const unsigned char *byte = (const unsigned char *)path; length > 0; length--, byte++)
        end += sprintf(end, isalnum(*byte) || strchr("/-._~", *byte) ? "%c" : "%%%02X", *byte);
    json_t *text = json_string(uri);
    free(uri);
    return text;
}

/* Brackets would make a link of the program's own text. */
static json_t *message_of(const char *text)
{
    char *escaped = allocated(malloc(2 * strlen(text) + 1)), *end = escaped;
    for (; *text; *end++ = *text++)
        if (strchr("[]", *text))
            *end++ = '\\';
    json_t *message = json_pack("{s:s%}", "text", escaped, (size_t)(end - escaped));
    free(escaped);
    return message;
}

/* Nothing, unless the place is "file:line". */
static void add_location(json_t *list, const char *place, const char *message)
{
    const char *colon = strrchr(place, ':');
    json_int_t line = colon ? strtoll(colon + 1, NULL, 10) : 0;
    if (line > 0 && *place)
        json_array_append_new(list,
                              json_pack("{s:{s:{s:o},s:{s:I}},s:o*}", "physicalLocation", "artifactLocation",
                                        "uri", uri_of(place, (size_t)(colon - place)), "region", "startLine",
                                        line, "message", message ? message_of(message) : NULL));
}

static json_t *result_from(const json_t *report)
{
    json_t *locations = json_array(), *related = json_array();
    add_location(locations, text_of(report, "location"), NULL);
    add_location(related, text_of(json_object_get(report, "other"), "location"), "the other access");
    add_location(related, text_of(report, "kernel"), "the kernel");
    char *text = format_or_die("%s. %s", text_of(report, "message"), text_of(report, "fix"));
    *text = (char)toupper((unsigned char)*text);
    json_t *result =
        json_pack("{s:s,s:s,s:o,s:o,s:o,s:O}", "ruleId", text_of(report, "kind"), "level", "error", "message",
                  message_of(text), "locations", locations, "relatedLocations", related, "occurrenceCount",
                  json_object_get(report, "count"));
    free(text);
    return result;
}

json_t *sarif_from_reports(const json_t *reports)
{
    json_t *rules = json_array(), *results = json_array(), *report;
    for (size_t kind = 0; bug_names[kind]; kind++)
        json_array_append_new(rules, json_pack("{s:s}", "id", bug_names[kind]));
    size_t i;
    json_array_foreach(reports, i, report) json_array_append_new(results, result_from(report));
    return allocated(json_pack("{s:s,s:[{s:{s:{s:s,s:o}},s:o}]}", "version", "2.1.0", "runs", "tool",
                               "driver", "name", "heddle check", "rules", rules, "results", results));
}
