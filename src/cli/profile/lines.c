#include "cli/profile/lines.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "cli/source_lines.h"

enum { MOST_LISTED = 20, MOST_ADVISED = 5 };

const char *const line_headings[LINE_COLUMNS] = {"lanes",  "global",    "sectors",   "least",
                                                 "shared", "conflicts", "collisions"};

void count_line(struct lines *lines, const json_t *event)
{
    const char *place = event_text(event, "place");
    struct line *line;
    HASH_FIND_STR(lines->table, place, line);
    if (!line) {
        line = allocated(calloc(1, sizeof *line));
        line->place = allocated(strdup(place));
        HASH_ADD_KEYPTR(hh, lines->table, line->place, strlen(place), line);
    }
    const json_t *numbers = json_object_get(event, "n");
    for (size_t i = 0; i < MIN(json_array_size(numbers), HEDDLE_LINE_COUNTS); i++)
        line->counts[i] += strtoll(json_string_value(json_array_get(numbers, i)), NULL, 10);
    lines->widest_stride = MAX(lines->widest_stride, event_number(event, "stride"));
}

static double ratio(const struct line *line, enum heddle_line_count count, enum heddle_line_count whole)
{
    return line->counts[whole] ? (double)line->counts[count] / (double)line->counts[whole] : 0;
}

struct cells cells_of(const struct line *line)
{
    /* Each column's count, and the one without which it stays empty. */
    static const enum heddle_line_count columns[LINE_COLUMNS][2] = {
        [1] = {HEDDLE_GLOBAL_REQUESTS, HEDDLE_GLOBAL_REQUESTS},
        {HEDDLE_SECTORS, HEDDLE_GLOBAL_REQUESTS},
        {HEDDLE_LEAST_SECTORS, HEDDLE_GLOBAL_REQUESTS},
        {HEDDLE_SHARED_REQUESTS, HEDDLE_SHARED_REQUESTS},
        {HEDDLE_BANK_CONFLICTS, HEDDLE_SHARED_REQUESTS},
        {HEDDLE_COLLIDING_ATOMICS, HEDDLE_ATOMICS}};
    struct cells cells = {0};
    snprintf(cells.text[0], sizeof *cells.text, "%.0f%%",
             100 * ratio(line, HEDDLE_ACTIVE_LANES, HEDDLE_ALL_LANES));
    for (int i = 1; i < LINE_COLUMNS; i++)
        if (line->counts[columns[i][1]])
            snprintf(cells.text[i], sizeof *cells.text, "%lld", line->counts[columns[i][0]]);
    return cells;
}

enum fault { SCATTERS, CONFLICTS, COLLIDES, DIVERGES, FAULTS };

/* In steps that a warp need not have taken. That ranks the lines, and is no time. */
static long long waste_of(const struct line *line, enum fault fault)
{
    enum { WARP_SIZE = 32 };
    const long long *counts = line->counts;
    const long long wastes[FAULTS] = {counts[HEDDLE_SECTORS] - counts[HEDDLE_LEAST_SECTORS],
                                      counts[HEDDLE_BANK_CONFLICTS], counts[HEDDLE_COLLIDING_ATOMICS],
                                      (counts[HEDDLE_ALL_LANES] - counts[HEDDLE_ACTIVE_LANES]) / WARP_SIZE};
    return wastes[fault];
}

/* A little of each is usual at the edges of an array, and not worth a sentence. */
static bool is_notable(const struct line *line, enum fault fault)
{
    const bool are_notable[FAULTS] = {ratio(line, HEDDLE_SECTORS, HEDDLE_LEAST_SECTORS) >= 1.5,
                                      ratio(line, HEDDLE_BANK_CONFLICTS, HEDDLE_SHARED_REQUESTS) >= 0.5,
                                      ratio(line, HEDDLE_COLLIDING_ATOMICS, HEDDLE_ATOMICS) >= 0.25,
                                      ratio(line, HEDDLE_ACTIVE_LANES, HEDDLE_ALL_LANES) <= 0.5};
    return are_notable[fault];
}

char *advice_on_line(const struct line *line)
{
    enum fault worst = FAULTS;
    for (enum fault fault = 0; fault < FAULTS; fault++)
        if (is_notable(line, fault) && (worst == FAULTS || waste_of(line, fault) > waste_of(line, worst)))
            worst = fault;
    switch (worst) {
    case SCATTERS:
        return format_or_die("A request touches %.1f sectors where %.1f would do. Let neighbouring threads "
                             "use neighbouring elements, if need be by way of shared memory.",
                             ratio(line, HEDDLE_SECTORS, HEDDLE_GLOBAL_REQUESTS),
                             ratio(line, HEDDLE_LEAST_SECTORS, HEDDLE_GLOBAL_REQUESTS));
    case CONFLICTS:
        return format_or_die("A request meets %.1f bank conflicts. Pad each row of the shared array by one "
                             "element, or index it so that neighbouring threads use neighbouring words.",
                             ratio(line, HEDDLE_BANK_CONFLICTS, HEDDLE_SHARED_REQUESTS));
    case COLLIDES:
        return format_or_die("%.0f%% of the atomics wait for another lane at the same address. Combine the "
                             "values in the warp or the block first.",
                             100 * ratio(line, HEDDLE_COLLIDING_ATOMICS, HEDDLE_ATOMICS));
    case DIVERGES:
        return format_or_die("Only %.0f%% of a warp's lanes are active. Where you can, give the work to "
                             "neighbouring threads, so that whole warps take or skip it.",
                             100 * ratio(line, HEDDLE_ACTIVE_LANES, HEDDLE_ALL_LANES));
    default:
        return NULL;
    }
}

static long long whole_waste(const struct line *line)
{
    long long sum = 0;
    for (enum fault fault = 0; fault < FAULTS; fault++)
        sum += waste_of(line, fault);
    return sum;
}

static int by_waste(const struct line *a, const struct line *b)
{
    int order = (whole_waste(a) < whole_waste(b)) - (whole_waste(a) > whole_waste(b));
    return order ? order : strverscmp(a->place, b->place);
}

static bool is_listed(const struct line *line)
{
    return line->counts[HEDDLE_GLOBAL_REQUESTS] || line->counts[HEDDLE_SHARED_REQUESTS] ||
           is_notable(line, DIVERGES);
}

static void print_advice(FILE *stream, const struct line *line)
{
    for (int count = 0; line && count < MOST_ADVISED; line = line->hh.next) {
        char *advice = advice_on_line(line);
        if (advice)
            fprintf(stream, "%sheddle: %s: %s\n", count++ ? "" : "\n", path_from_here(line->place), advice);
        free(advice);
    }
}

void print_lines(FILE *stream, struct lines *lines)
{
    HASH_SORT(lines->table, by_waste);
    fputc('\n', stream);
    for (int i = 0; i < LINE_COLUMNS; i++)
        fprintf(stream, "%10s ", line_headings[i]);
    fputs(" line\n", stream);
    int count = 0;
    for (const struct line *line = lines->table; line; line = line->hh.next) {
        if (!is_listed(line) || ++count > MOST_LISTED)
            continue;
        struct cells cells = cells_of(line);
        for (int i = 0; i < LINE_COLUMNS; i++)
            fprintf(stream, "%10s ", *cells.text[i] ? cells.text[i] : "-");
        fprintf(stream, " %s\n", path_from_here(line->place));
    }
    if (count > MOST_LISTED)
        fprintf(stream, "--html shows the other %d lines.\n", count - MOST_LISTED);
    print_advice(stream, lines->table);
    fputs("\nThese are counts, and predict no time.", stream);
    if (lines->widest_stride > 1)
        fprintf(stream, " Large launches were sampled, down to one block in %lld.", lines->widest_stride);
    fputc('\n', stream);
}
