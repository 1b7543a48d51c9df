#include "cli/profile/rows.h"

#include <stdlib.h>
#include <string.h>

#include "cli/source_lines.h"
#include "compiler/support/demangling.h"

/* Less is not worth a user's attention. */
enum { LEAST_REPEATED_BYTES = 256, LEAST_REPEATS = 2 };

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

/* That of a target region is __omp_offloading_DEVICE_FILE_FUNCTION_lLINE. Other kernels' places have their
 * names. */
static char *label_of_kernel(const char *place, const char *symbol)
{
    enum { PARTS_BEFORE = 6 }; /* each ends in an underscore */
    const char *function = strstr(symbol, "__omp_offloading_"), *end = NULL;
    for (int i = 0; function && i < PARTS_BEFORE; i++)
        function = strchr(function, '_') ? strchr(function, '_') + 1 : NULL;
    for (const char *at = function; at && (at = strstr(at, "_l")); at++)
        end = at;
    if (!end)
        return format_or_die("%s", place);
    char *mangled = format_or_die("%.*s", (int)(end - function), function), *name = demangle(mangled);
    char *label = format_or_die("%s (%s)", place, name ? name : mangled);
    free(name);
    free(mangled);
    return label;
}

static struct row *count_kernel(struct rows *rows, const json_t *event, bool is_launch)
{
    const char *key = event_text(event, "kernel");
    struct row *row;
    HASH_FIND_STR(rows->kernels, key, row);
    if (!row) {
        char *label = label_of_kernel(event_text(event, "place"), key);
        row = row_for(&rows->kernels, key, label);
        free(label);
    }
    *(is_launch ? &row->nanoseconds : &row->compile_nanoseconds) += event_number(event, "took");
    row->calls += is_launch;
    if (is_launch && !row->engine)
        row->engine = allocated(strdup(event_text(event, "engine")));
    return row;
}

static struct row *count_transfer(struct rows *rows, const json_t *event)
{
    const char *name = event_text(event, "name"), *direction = event_text(event, "what"),
               *data = event_text(event, "data");
    char *label = format_or_die("%s, %s%s%s", source_line_of(event_text(event, "place")), name,
                                *name ? " " : "", direction);
    struct row *row = row_for(&rows->transfers, label, label);
    free(label);
    long long bytes = event_number(event, "bytes"), took = event_number(event, "took");
    row->calls++;
    row->bytes += bytes;
    row->nanoseconds += took;
    if (!data || bytes < LEAST_REPEATED_BYTES)
        return row;
    const char *before = json_string_value(json_object_get(rows->contents, data));
    if (before && strcmp(before, event_text(event, "hash")) == 0 && strcmp(direction, "to device") == 0) {
        row->repeats++;
        row->repeated_bytes += bytes;
        row->repeated_nanoseconds += took;
    }
    json_object_set_new(rows->contents, data, json_string(event_text(event, "hash")));
    return row;
}

const struct row *count_event(struct rows *rows, const json_t *event)
{
    return event_text(event, "bytes") ? count_transfer(rows, event)
                                      : count_kernel(rows, event, event_text(event, "engine"));
}

static int by_time(const struct row *a, const struct row *b)
{
    return (a->nanoseconds < b->nanoseconds) - (a->nanoseconds > b->nanoseconds);
}

static double milliseconds(long long nanoseconds)
{
    return (double)nanoseconds / 1e6;
}

/* The two tables share their widths and their first columns. Returns their last row. */
static struct row begin_table(FILE *stream, struct row **rows, const char *const headings[static 4])
{
    HASH_SORT(*rows, by_time);
    struct row total = {.label = "total"};
    for (const struct row *row = *rows; row; row = row->hh.next) {
        total.calls += row->calls;
        total.nanoseconds += row->nanoseconds;
        total.compile_nanoseconds += row->compile_nanoseconds;
        total.bytes += row->bytes;
        total.repeats += row->repeats;
    }
    if (*rows)
        fprintf(stream, "\n%10s %12s %6s %12s %12s  %-10s %s\n", "calls", "total ms", "%", headings[0],
                headings[1], headings[2], headings[3]);
    return total;
}

static void begin_row(FILE *stream, const struct row *row, const struct row *total)
{
    fprintf(stream, "%10lld %12.3f %6.1f ", row->calls, milliseconds(row->nanoseconds),
            total->nanoseconds ? 100 * (double)row->nanoseconds / (double)total->nanoseconds : 0);
}

static void print_kernel(FILE *stream, const struct row *row, const struct row *total)
{
    begin_row(stream, row, total);
    fprintf(stream, "%12.3f %12.1f  %-10s %s\n",
            row->calls ? milliseconds(row->nanoseconds) / (double)row->calls : 0,
            milliseconds(row->compile_nanoseconds), row->engine ? row->engine : "-", row->label);
}

static void print_transfer(FILE *stream, const struct row *row, const struct row *total)
{
    begin_row(stream, row, total);
    fprintf(stream, "%12s %12.2f  %-10lld %s\n", describe_bytes(row->bytes).text,
            (double)row->bytes / (double)(row->nanoseconds + 1), row->repeats, row->label);
}

static void print_table(FILE *stream, struct row **rows, const char *const headings[static 4],
                        void (*print)(FILE *, const struct row *, const struct row *))
{
    struct row total = begin_table(stream, rows, headings);
    for (const struct row *row = *rows; row; row = row->hh.next)
        print(stream, row, &total);
    if (HASH_COUNT(*rows) > 1)
        print(stream, &total, &total);
}

void print_rows(FILE *stream, struct rows *rows)
{
    print_table(stream, &rows->kernels, (const char *const[]){"each ms", "compile ms", "engine", "kernel"},
                print_kernel);
    print_table(stream, &rows->transfers, (const char *const[]){"bytes", "GB/s", "unchanged", "transfer"},
                print_transfer);
    for (const struct row *row = rows->transfers; row; row = row->hh.next)
        if (row->repeats >= LEAST_REPEATS)
            fprintf(stream,
                    "\nheddle: %s: the same unchanged data was sent %lld times over (%s, %.3f ms). Unless a "
                    "kernel changes it, send it once, before the loop.\n",
                    row->label, row->repeats, describe_bytes(row->repeated_bytes).text,
                    milliseconds(row->repeated_nanoseconds));
}
