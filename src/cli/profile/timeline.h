/* What happened when, for Chrome's trace format and for the page. */
#ifndef HEDDLE_CLI_PROFILE_TIMELINE_H
#define HEDDLE_CLI_PROFILE_TIMELINE_H

#include "cli/profile/rows.h"

struct timeline {
    FILE *trace; /* may be null */
    long long count;
    json_t *first; /* an array of the trace's first events, for the page; may be null */
};

/* The label is null for a mark of NVTX. */
void timeline_add(struct timeline *timeline, const json_t *event, const char *label);

#endif
