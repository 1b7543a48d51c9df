/* What `heddle profile --gpu` has counted for each source line. */
#ifndef HEDDLE_CLI_PROFILE_LINES_H
#define HEDDLE_CLI_PROFILE_LINES_H

#include "abi/counts.h"
#include "cli/profile/rows.h"

struct line {
    char *place; /* PATH:LINE */
    long long counts[HEDDLE_LINE_COUNTS];
    UT_hash_handle hh;
};

struct lines {
    struct line *table;
    long long widest_stride; /* between counted blocks */
};

void count_line(struct lines *lines, const json_t *event);

enum { LINE_COLUMNS = 7 };
extern const char *const line_headings[LINE_COLUMNS];

struct cells {
    char text[LINE_COLUMNS][sizeof "-9223372036854775808"]; /* empty where there is nothing to count */
};

struct cells cells_of(const struct line *line);

/* A sentence about its worst fault, from malloc, or null. */
char *advice_on_line(const struct line *line);

/* Puts the worst first. */
void print_lines(FILE *stream, struct lines *lines);

#endif
