/* The checker's reports, as JSON and as text. */
#ifndef HEDDLE_CLI_REPORTS_H
#define HEDDLE_CLI_REPORTS_H

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

/* docs/checker.md describes the fields. */
json_t *report_from_event(const json_t *event);
void print_report(FILE *stream, const json_t *report, bool names_program);

#endif
