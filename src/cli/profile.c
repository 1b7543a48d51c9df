/* `heddle profile`: where a program's time on the device goes, by source line. */
#include <stdlib.h>
#include <string.h>

#define uthash_fatal(message) allocated(NULL)
#include <uthash.h>

#include "cli/commands.h"
#include "cli/event_reader.h"
#include "cli/run.h"
#include "cli/source_lines.h"

/* Less is not worth a user's attention. */
enum { LEAST_REPEATED_BYTES = 256, LEAST_REPEATS = 2 };

static const char usage[] = "profile takes [--trace FILE] PROGRAM [ARGUMENTS...]";

struct row {
    char *key;
    char *label;
    char *engine;
    long long calls, nanoseconds, compile_nanoseconds, bytes;
    long long repeats, repeated_bytes, repeated_nanoseconds; /* of data that the device had had as it was */
    UT_hash_handle hh;
};

struct profile {
    struct row *kernels, *transfers;
    json_t *contents; /* the latest hash of each piece of the host's memory that has gone either way */
    FILE *trace;
    long long traced;
};

static struct row *row_for(struct row **table, const char *key, const char *label)
{
    struct row *row;
    HASH_FIND_STR(*table, key, row);
    if (row)
        return row;
    row = allocated(calloc(1, sizeof *row));
    row->key = allocated(strdup(key));
    row->label = allocated(strdup(label));
    HASH_ADD_KEYPTR(hh, *table, row->key, strlen(key), row);
    return row;
}

static struct row *count_kernel(struct profile *profile, const json_t *event, bool is_launch)
{
    struct row *row = row_for(&profile->kernels, event_text(event, "kernel"), event_text(event, "place"));
    *(is_launch ? &row->nanoseconds : &row->compile_nanoseconds) += event_number(event, "took");
    row->calls += is_launch;
    if (is_launch && !row->engine)
        row->engine = allocated(strdup(event_text(event, "engine")));
    return row;
}

static struct row *count_transfer(struct profile *profile, const json_t *event)
{
    const char *name = event_text(event, "name"), *direction = event_text(event, "what"),
               *data = event_text(event, "data");
    char *label = format_or_die("%s, %s%s%s", source_line_of(event_text(event, "place")), name,
                                *name ? " " : "", direction);
    struct row *row = row_for(&profile->transfers, label, label);
    free(label);
    long long bytes = event_number(event, "bytes"), took = event_number(event, "took");
    row->calls++;
    row->bytes += bytes;
    row->nanoseconds += took;
    if (!data || bytes < LEAST_REPEATED_BYTES)
        return row;
    const char *before = json_string_value(json_object_get(profile->contents, data));
    if (before && strcmp(before, event_text(event, "hash")) == 0 && strcmp(direction, "to device") == 0) {
        row->repeats++;
        row->repeated_bytes += bytes;
        row->repeated_nanoseconds += took;
    }
    json_object_set_new(profile->contents, data, json_string(event_text(event, "hash")));
    return row;
}

/* A complete event of Chrome's trace format, whose times are microseconds. */
static void add_to_trace(struct profile *profile, const json_t *event, const struct row *row)
{
    const char *what = event_text(event, "what");
    json_t *details = json_pack("{s:s*,s:s*,s:s*,s:s*}", "device", event_text(event, "device"), "engine",
                                event_text(event, "engine"), "shape", event_text(event, "shape"), "bytes",
                                event_text(event, "bytes"));
    json_t *slice = allocated(json_pack(
        "{s:s++,s:s,s:s,s:f,s:f,s:I,s:I,s:o}", "name", strcmp(what, "compile") == 0 ? "compile" : "",
        strcmp(what, "compile") == 0 ? " " : "", row->label, "cat", what, "ph", "X", "ts",
        (double)event_number(event, "began") / 1e3, "dur", (double)event_number(event, "took") / 1e3, "pid",
        event_number(event, "process"), "tid", event_number(event, "thread"), "args", details));
    fputs(profile->traced++ ? ",\n" : "\n", profile->trace);
    json_dumpf(slice, profile->trace, JSON_COMPACT | JSON_REAL_PRECISION(15));
    json_decref(slice);
}

static void take_event(void *state, json_t *event)
{
    struct profile *profile = state;
    if (!event_text(event, "what") || !event_text(event, "whole"))
        return;
    const struct row *row = event_text(event, "bytes")
                                ? count_transfer(profile, event)
                                : count_kernel(profile, event, event_text(event, "engine"));
    if (profile->trace)
        add_to_trace(profile, event, row);
}

static int by_time(const struct row *a, const struct row *b)
{
    return (a->nanoseconds < b->nanoseconds) - (a->nanoseconds > b->nanoseconds);
}

static double milliseconds(long long nanoseconds)
{
    return (double)nanoseconds / 1e6;
}

/* The two tables share their widths and their first columns. */
static void begin_table(struct row **rows, const char *third, const char *fourth, const char *fifth,
                        const char *subject)
{
    HASH_SORT(*rows, by_time);
    if (*rows)
        fprintf(stderr, "\n%10s %12s %12s %12s  %-10s %s\n", "calls", "total ms", third, fourth, fifth,
                subject);
}

static void print_kernels(struct row **kernels)
{
    begin_table(kernels, "each ms", "compile ms", "engine", "kernel");
    for (const struct row *row = *kernels; row; row = row->hh.next)
        fprintf(stderr, "%10lld %12.3f %12.3f %12.1f  %-10s %s\n", row->calls, milliseconds(row->nanoseconds),
                row->calls ? milliseconds(row->nanoseconds) / (double)row->calls : 0,
                milliseconds(row->compile_nanoseconds), row->engine ? row->engine : "-", row->label);
}

static void print_transfers(struct row **transfers)
{
    begin_table(transfers, "bytes", "GB/s", "unchanged", "transfer");
    for (const struct row *row = *transfers; row; row = row->hh.next)
        fprintf(stderr, "%10lld %12.3f %12s %12.2f  %-10lld %s\n", row->calls, milliseconds(row->nanoseconds),
                describe_bytes(row->bytes).text, (double)row->bytes / (double)(row->nanoseconds + 1),
                row->repeats, row->label);
    for (const struct row *row = *transfers; row; row = row->hh.next)
        if (row->repeats >= LEAST_REPEATS)
            fprintf(stderr,
                    "\nheddle: %s: the same unchanged data was sent %lld times over (%s, %.3f ms). Unless a "
                    "kernel changes it, send it once, before the loop.\n",
                    row->label, row->repeats, describe_bytes(row->repeated_bytes).text,
                    milliseconds(row->repeated_nanoseconds));
}

int command_profile(int count, char **arguments)
{
    static const struct option options[] = {{"trace", required_argument, NULL, 't'}, {0}};
    const char *trace_path = NULL;
    while (next_option(count, arguments, "+", options, usage) != -1)
        trace_path = optarg;
    char **command = operands_after_options(arguments, usage);
    static struct profile profile;
    profile.contents = allocated(json_object());
    profile.trace = trace_path ? create_output(trace_path) : NULL;
    if (profile.trace)
        fputs("{\"traceEvents\":[", profile.trace);
    struct event_reader reader = {create_shared_file(), take_event, &profile, 0};
    setenv("HEDDLE_PROFILE", reader.file.path, true);

    /* The events wait until the end, so that reading them takes no core from the program. */
    int status = run_and_wait(command, NULL, NULL);
    read_new_events(&reader);
    if (!profile.kernels && !profile.transfers && !is_status_of_failed_start(status))
        fputs("heddle: the program did nothing on a device of Heddle's.\n", stderr);
    print_kernels(&profile.kernels);
    print_transfers(&profile.transfers);
    if (profile.trace) {
        fputs("\n]}\n", profile.trace);
        finish_output(profile.trace, trace_path);
    }
    return status;
}
