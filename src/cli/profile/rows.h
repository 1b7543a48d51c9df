/* The time of a program's kernels and transfers, by source line. */
#ifndef HEDDLE_CLI_PROFILE_ROWS_H
#define HEDDLE_CLI_PROFILE_ROWS_H

#include "cli/commands.h"
#include "cli/event_reader.h"

#define uthash_fatal(message) allocated(NULL)
#include <uthash.h>

struct row {
    char *key;
    char *label;
    char *engine;
    long long calls, nanoseconds, compile_nanoseconds, bytes;
    long long repeats, repeated_bytes, repeated_nanoseconds; /* of data that the device had had as it was */
    UT_hash_handle hh;
};

struct rows {
    struct row *kernels, *transfers;
    json_t *contents; /* the latest hash of each piece of the host's memory that has gone either way */
};

/* For the event of a launch, a compilation or a transfer. */
const struct row *count_event(struct rows *rows, const json_t *event);

/* Puts the slowest first. */
void print_rows(FILE *stream, struct rows *rows);

#endif
