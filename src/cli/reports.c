#include "cli/reports.h"

#include <stdlib.h>
#include <string.h>

#include "base/bounds.h"
#include "check/kinds.h"
#include "cli/commands.h"
#include "cli/event_reader.h"
#include "cli/source_lines.h"

static const char *const fixes[] = {
    [BUG_OUT_OF_BOUNDS] = "Guard the index, or make the array or its mapped section larger.",
    [BUG_USE_AFTER_FREE] = "Free or unmap the memory only after its last use.",
    [BUG_UNMAPPED_POINTER] =
        "Map what the pointer points to, as in map(s.items[0:n]), or allocate it on the device.",
    [BUG_UNINITIALIZED] = "Write the memory first: map it with 'to' or 'tofrom', or fill it before this use.",
    [BUG_DATA_RACE] = "Put a barrier between the two accesses, or make both atomic, or use a reduction.",
    [BUG_BARRIER_DIVERGENCE] =
        "Move the barrier out of the condition, so that all threads of the block reach it.",
    [BUG_WARP_MASK] = "Name exactly the lanes that make the call, or have all of them make it.",
    [BUG_STALE_DATA] = "Send the change with 'target update to(...)', or map it with 'always, to'.",
    [BUG_DEADLOCK] = "See to it that some thread releases the lock, or sets the flag, that these wait for.",
};

/* Where the advice above speaks of OpenMP. */
static const char *const cuda_fixes[COUNT_OF(fixes)] = {
    [BUG_OUT_OF_BOUNDS] = "Guard the index, or make the array or its allocation larger.",
    [BUG_USE_AFTER_FREE] = "Free the memory only after its last use.",
    [BUG_UNMAPPED_POINTER] =
        "Give the kernel device memory or managed memory, also for the pointers inside structs.",
    [BUG_UNINITIALIZED] = "Write the memory first, in a kernel, or by a copy or a fill from the host.",
    [BUG_DATA_RACE] = ("Put __syncthreads or __syncwarp between the two accesses, or make both atomic. "
                       "Between blocks, pass a flag with __threadfence on both sides."),
    [BUG_BARRIER_DIVERGENCE] =
        "Move __syncthreads out of the condition, so that all threads of the block reach it.",
};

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
    const char *location = path_from_here(event_text(event, "location")), *colon = strrchr(location, ':');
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
        json_object_set_new(other, "location",
                            json_string(source_line_of(event_text(event, "other_location"))));
        add_thread(other, event, "other_block", "other_thread", "other_stack");
        json_object_set_new(report, "other", other);
    }
    if (event_text(event, "waits"))
        json_object_set(report, "waits", json_object_get(event, "waits"));
    for (size_t kind = 0; bug_names[kind]; kind++)
        if (strcmp(bug_names[kind], event_text(event, "kind")) == 0)
            json_object_set_new(report, "fix",
                                json_string(event_text(event, "language") && cuda_fixes[kind]
                                                ? cuda_fixes[kind]
                                                : fixes[kind]));
    if (event_text(event, "fix"))
        copy_text(report, "fix", event, "fix");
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

void print_report(FILE *stream, const json_t *report)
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
    if (*text_of(report, "call"))
        fprintf(stream, "  %s\n", text_of(report, "call"));
    const json_t *other = json_object_get(report, "other");
    if (other) {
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
