/* The profile as one HTML file, with no script and nothing to fetch. */
#ifndef HEDDLE_CLI_PROFILE_PAGE_H
#define HEDDLE_CLI_PROFILE_PAGE_H

#include "cli/profile/lines.h"
#include "cli/profile/timeline.h"

/* `summary` is the text that the terminal has shown. */
void write_page(FILE *page, const char *program, const char *summary, const struct timeline *timeline,
                const struct lines *lines);

#endif
