#include "cli/profile/page.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "cli/source_lines.h"

static const char head[] =
    "<!DOCTYPE html>\n<html lang=en><meta charset=utf-8>\n"
    "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
    "<style>\n"
    "body { font: 14px sans-serif; margin: 1.5em; color: #222; background: #fff }\n"
    "pre, td { font: 12px monospace; white-space: pre-wrap; tab-size: 4 }\n"
    "table { border-collapse: collapse }\n"
    "td, th { padding: 1px .6em; text-align: right; vertical-align: top }\n"
    "th { position: sticky; top: 0; background: #fff; border-bottom: 1px solid #999 }\n"
    "td:last-child, th:last-child { text-align: left }\n"
    ".slow { background: #fde3d6 }\n"
    ".advice td { font: italic 13px sans-serif; color: #8a2b00 }\n"
    "svg { width: 100%; background: #f4f4f4; font-size: 11px }\n"
    "</style>\n";

static void write_text(FILE *page, const char *text, size_t length)
{
    for (; length > 0; length--, text++)
        if (*text && strchr("&<>\"", *text))
            fprintf(page, "&#%d;", *text);
        else if (*text != '\r')
            fputc(*text, page);
}

static void write_element(FILE *page, const char *tag, const char *text)
{
    fprintf(page, "<%s>", tag);
    write_text(page, text, strlen(text));
    fprintf(page, "</%s>\n", tag);
}

static const char *text_in(const json_t *slice, const char *key)
{
    return json_string_value(json_object_get(slice, key));
}

static double number_in(const json_t *slice, const char *key)
{
    return json_number_value(json_object_get(slice, key));
}

enum track { KERNELS, TRANSFERS, COMPILATIONS, RANGES, TRACKS };
enum { TRACK_HEIGHT = 22, LABEL_WIDTH = 90, PLOT_WIDTH = 900 };

static enum track track_of(const json_t *slice)
{
    const char *kind = text_in(slice, "cat");
    if (strcmp(kind, "nvtx") == 0)
        return RANGES;
    return strcmp(kind, "launch") == 0 ? KERNELS : strcmp(kind, "compile") == 0 ? COMPILATIONS : TRANSFERS;
}

/* A range of NVTX has an event for each end. One that is never ended lasts until `last`. */
static double end_of_slice(const json_t *slices, size_t index, double last)
{
    const json_t *slice = json_array_get(slices, index);
    char phase = *text_in(slice, "ph");
    if (phase != 'B' && phase != 'b')
        return number_in(slice, "ts") + number_in(slice, "dur");
    const char *key = phase == 'B' ? "tid" : "id";
    for (int depth = 1; ++index < json_array_size(slices);) {
        const json_t *later = json_array_get(slices, index);
        if (number_in(later, "pid") != number_in(slice, "pid") ||
            number_in(later, key) != number_in(slice, key))
            continue;
        depth += (*text_in(later, "ph") == phase) - (*text_in(later, "ph") == (phase == 'B' ? 'E' : 'e'));
        if (depth == 0)
            return number_in(later, "ts");
    }
    return last;
}

static void write_timeline(FILE *page, const struct timeline *timeline)
{
    static const char *const tracks[TRACKS][2] = {
        {"kernels", "#2b6cb0"}, {"transfers", "#2f855a"}, {"compilations", "#999"}, {"NVTX", "#b7791f"}};
    double first = INFINITY, last = 0;
    size_t index;
    const json_t *slice;
    json_array_foreach(timeline->first, index, slice)
    {
        first = MIN(first, number_in(slice, "ts"));
        last = MAX(last, number_in(slice, "ts") + number_in(slice, "dur"));
    }
    if (last <= first)
        return;
    fprintf(page, "<h2>Timeline</h2>\n<p>It spans %.3f ms", (last - first) / 1e3);
    if ((size_t)timeline->count > json_array_size(timeline->first))
        fprintf(page, ", and has the first %zu of %lld events", json_array_size(timeline->first),
                timeline->count);
    fprintf(page, ". Point at a bar for its name.</p>\n<svg viewBox='0 0 %d %d'>\n",
            LABEL_WIDTH + PLOT_WIDTH + 10, TRACKS * TRACK_HEIGHT);
    for (int track = 0; track < TRACKS; track++)
        fprintf(page, "<text x=4 y=%d>%s</text>\n", track * TRACK_HEIGHT + 15, tracks[track][0]);
    json_array_foreach(timeline->first, index, slice)
    {
        if (strchr("Ee", *text_in(slice, "ph")))
            continue;
        double began = number_in(slice, "ts"), took = end_of_slice(timeline->first, index, last) - began,
               scale = PLOT_WIDTH / (last - first);
        fprintf(page, "<rect x=%.2f y=%d width=%.2f height=%d fill='%s' opacity=.7><title>%.3f ms: ",
                LABEL_WIDTH + (began - first) * scale, (int)track_of(slice) * TRACK_HEIGHT + 3,
                MAX(took * scale, 0.5), TRACK_HEIGHT - 6, tracks[track_of(slice)][1], took / 1e3);
        write_text(page, text_in(slice, "name"), strlen(text_in(slice, "name")));
        fputs("</title></rect>\n", page);
    }
    fputs("</svg>\n", page);
}

/* The line is null if nothing was counted there. */
static void write_source_line(FILE *page, long number, const struct line *line, const char *text)
{
    char *advice = line ? advice_on_line(line) : NULL;
    struct cells cells = line ? cells_of(line) : (struct cells){0};
    fputs(advice ? "<tr class=slow>" : "<tr>", page);
    for (int i = 0; i < LINE_COLUMNS; i++)
        fprintf(page, "<td>%s", cells.text[i]);
    fprintf(page, "<td>%ld<td>", number);
    write_text(page, text, strcspn(text, "\n"));
    fputc('\n', page);
    if (advice) {
        fprintf(page, "<tr class='slow advice'><td colspan=%d>", LINE_COLUMNS + 1);
        write_element(page, "td", advice);
    }
    free(advice);
}

/* From a few lines before the first that was counted to a few after the last. */
static void write_source(FILE *page, const char *path, const json_t *span, const struct lines *lines)
{
    enum { MARGIN = 3 };
    write_element(page, "h2", path_from_here(path));
    FILE *source = fopen(path, "re");
    if (!source)
        fputs("<p>This file cannot be read, so the lines have no text.</p>\n", page);
    fputs("<table><tr>", page);
    for (int i = 0; i < LINE_COLUMNS; i++)
        fprintf(page, "<th>%s", line_headings[i]);
    fputs("<th>line<th>source\n", page);
    char *text = NULL;
    size_t room = 0;
    for (long number = 1; number <= (long)number_in(span, "last") + MARGIN; number++) {
        bool has_text = source && !feof(source) && !ferror(source) && getline(&text, &room, source) >= 0;
        char *place = format_or_die("%s:%ld", path, number);
        const struct line *line;
        HASH_FIND_STR(lines->table, place, line);
        free(place);
        if (line || (has_text && number >= (long)number_in(span, "first") - MARGIN))
            write_source_line(page, number, line, has_text ? text : "");
    }
    fputs("</table>\n", page);
    free(text);
    if (source)
        fclose(source);
}

void write_page(FILE *page, const char *program, const char *summary, const struct timeline *timeline,
                const struct lines *lines)
{
    fputs(head, page);
    write_element(page, "title", program);
    write_element(page, "h1", program);
    write_element(page, "pre", summary);
    write_timeline(page, timeline);
    json_t *files = allocated(json_object()), *span;
    for (const struct line *line = lines->table; line; line = line->hh.next) {
        const char *colon = strrchr(line->place, ':');
        char *path = format_or_die("%.*s", (int)(colon - line->place), line->place);
        double number = strtod(colon + 1, NULL);
        span = json_object_get(files, path);
        json_object_set_new(files, path,
                            json_pack("{s:f,s:f}", "first",
                                      span ? MIN(number, number_in(span, "first")) : number, "last",
                                      MAX(number, number_in(span, "last"))));
        free(path);
    }
    const char *path;
    json_object_foreach(files, path, span) write_source(page, path, span, lines);
    json_decref(files);
}
