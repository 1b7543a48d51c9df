/* The checker's reports in SARIF 2.1.0, which code review tools show beside the source. */
#ifndef HEDDLE_CLI_SARIF_H
#define HEDDLE_CLI_SARIF_H

#include <jansson.h>

/* From an array of reports, as reports.h makes them. */
json_t *sarif_from_reports(const json_t *reports);

#endif
