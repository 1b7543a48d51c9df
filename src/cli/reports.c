#include "cli/reports.h"

#include <stdlib.h>
#include <string.h>

#include "cli/advice.h"
#include "cli/commands.h"
#include "cli/event_reader.h"
#include "cli/source_lines.h"

static json_t *position_from(const char *text)
{
    json_t *position = json_array();
    for (char *rest = (char *)text; *rest;)
        json_array_append_new(position, json_integer(strtoll(rest, &rest, 10)));
    return position;
}

/* Each is "LINE FUNCTION", a new line, and the file. */
static json_t *stack_from(const json_t *frames)
{
    json_t *stack = json_array(), *frame;
    size_t i;
    json_array_foreach(frames, i, frame)
    {
        char *function;
        json_int_t line = strtoll(json_string_value(frame), &function, 10);
        size_t length = strcspn(function, "\n");
        if (length > 0 && function[length])
            json_array_append_new(stack,
                                  json_pack("{s:s%,s:s,s:I}", "function", function + 1, length - 1, "file",
                                            path_from_here(function + length + 1), "line", line));
    }
    return stack;
}

/* It comes as a verb and a place. */
static json_t *history_from(const char *text)
{
    size_t verb = strcspn(text, " ");
    return json_pack("s%++", text, verb, " at ", source_line_of(text + verb + (text[verb] == ' ')));
}

static void copy_text(json_t *to, const char *name, const json_t *event, const char *key)
{
    if (event_text(event, key))
        json_object_set_new(to, name, json_string(event_text(event, key)));
}

static void add_thread(json_t *to, const json_t *event, const char *block, const char *thread,
                       const char *stack)
{
    if (event_text(event, block))
        json_object_set_new(to, "block", position_from(event_text(event, block)));
    if (event_text(event, thread))
        json_object_set_new(to, "thread", position_from(event_text(event, thread)));
    json_object_set_new(to, "stack", stack_from(json_object_get(event, stack)));
}

static json_t *memory_from(const json_t *event)
{
    json_t *memory = json_pack("{s:s,s:I,s:[]}", "space", event_text(event, "space"), "bytes",
                               event_number(event, "size"), "history"),
           *entry;
    copy_text(memory, "variable", event, "variable");
    if (event_text(event, "offset"))
        json_object_set_new(memory, "offset", json_integer(event_number(event, "offset")));
    size_t i;
    json_array_foreach(json_object_get(event, "history"), i, entry)
        json_array_append_new(json_object_get(memory, "history"), history_from(json_string_value(entry)));
    return memory;
}

json_t *report_from_event(const json_t *event)
{
    json_t *report = allocated(json_object());
    copy_text(report, "kind", event, "kind");
    const char *location = source_line_of(event_text(event, "location")), *colon = strrchr(location, ':');
    json_object_set_new(report, "location", json_string(location));
    if (colon && strtol(colon + 1, NULL, 10) > 0) {
        json_object_set_new(report, "file", json_stringn(location, (size_t)(colon - location)));
        json_object_set_new(report, "line", json_integer(strtol(colon + 1, NULL, 10)));
    }
    json_object_set_new(report, "count", json_integer(event_number(event, "count")));
    copy_text(report, "message", event, "what");
    copy_text(report, "kernel", event, "kernel");
    if (event_text(event, "call"))
        json_object_set_new(report, "call", history_from(event_text(event, "call")));
    add_thread(report, event, "block", "thread", "stack");
    if (event_text(event, "space"))
        json_object_set_new(report, "memory", memory_from(event));
    if (event_text(event, "other_access")) {
        json_t *other = json_object();
        copy_text(other, "access", event, "other_access");
        copy_text(other, "command", event, "other_command");
        json_object_set_new(other, "location",
                            json_string(source_line_of(event_text(event, "other_location"))));
        add_thread(other, event, "other_block", "other_thread", "other_stack");
        json_object_set_new(report, "other", other);
    }
    if (event_text(event, "waits"))
        json_object_set(report, "waits", json_object_get(event, "waits"));
    copy_text(report, "program", event, "program");
    json_object_set_new(
        report, "fix",
        json_string(advice_for(event_text(event, "kind"), event_text(event, "cause"),
                               (unsigned)event_number(event, "language") % HEDDLE_LANGUAGE_COUNT)));
    return report;
}

static const char *text_of(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static long long number_of(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static void print_position(FILE *stream, const char *label, const json_t *position)
{
    if (position)
        fprintf(stream, "%s (%lld, %lld, %lld)", label, json_integer_value(json_array_get(position, 0)),
                json_integer_value(json_array_get(position, 1)),
                json_integer_value(json_array_get(position, 2)));
}

/* clang wraps a region in several functions, all on one line. */
static void print_thread(FILE *stream, const json_t *access)
{
    print_position(stream, "by thread", json_object_get(access, "thread"));
    print_position(stream, " of block", json_object_get(access, "block"));
    fputc('\n', stream);
    json_t *frame, *previous = NULL;
    size_t i;
    json_array_foreach(json_object_get(access, "stack"), i, frame)
    {
        if (!previous || number_of(frame, "line") != number_of(previous, "line") ||
            strcmp(text_of(frame, "file"), text_of(previous, "file")) != 0)
            fprintf(stream, "      %s:%lld, in %s\n", text_of(frame, "file"), number_of(frame, "line"),
                    text_of(frame, "function"));
        previous = frame;
    }
}

static void print_memory(FILE *stream, const json_t *memory)
{
    fputs("  memory: ", stream);
    if (json_object_get(memory, "offset"))
        fprintf(stream, "byte %lld of ", number_of(memory, "offset"));
    if (*text_of(memory, "variable"))
        fprintf(stream, "'%s', ", text_of(memory, "variable"));
    fprintf(stream, "%lld bytes of %s memory", number_of(memory, "bytes"), text_of(memory, "space"));
    json_t *entry;
    size_t i;
    json_array_foreach(json_object_get(memory, "history"), i, entry)
        fprintf(stream, ", %s", json_string_value(entry));
    fputc('\n', stream);
}

void print_report(FILE *stream, const json_t *report, bool names_program)
{
    fprintf(stream, "heddle: %s: %s: %s", text_of(report, "kind"), text_of(report, "location"),
            text_of(report, "message"));
    fprintf(stream, number_of(report, "count") > 1 ? " (%lld times)\n" : "\n", number_of(report, "count"));
    if (*text_of(report, "kernel")) {
        fprintf(stream, "  in the kernel at %s, ", text_of(report, "kernel"));
        print_thread(stream, report);
        if (json_array_size(json_object_get(report, "stack")) == 0)
            fputs("      The kernel has no source lines. Add -g.\n", stream);
    }
    if (names_program)
        fprintf(stream, "  in the program %s\n", text_of(report, "program"));
    if (*text_of(report, "call") && !strstr(text_of(report, "call"), text_of(report, "location")))
        fprintf(stream, "  %s\n", text_of(report, "call"));
    const json_t *other = json_object_get(report, "other");
    if (*text_of(other, "command")) {
        fprintf(stream, "  the other access is %s by the %s at %s\n", text_of(other, "access"),
                text_of(other, "command"), text_of(other, "location"));
    } else if (other) {
        fprintf(stream, "  the other access is %s at %s, ", text_of(other, "access"),
                text_of(other, "location"));
        print_thread(stream, other);
    }
    if (json_object_get(report, "memory"))
        print_memory(stream, json_object_get(report, "memory"));
    json_t *wait;
    size_t i;
    json_array_foreach(json_object_get(report, "waits"), i, wait)
        fprintf(stream, "  %s\n", json_string_value(wait));
    fprintf(stream, "  fix: %s\n\n", text_of(report, "fix"));
}
