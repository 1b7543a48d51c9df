/* What to do about a bug that the checker has found. */
#ifndef HEDDLE_CLI_ADVICE_H
#define HEDDLE_CLI_ADVICE_H

#include "abi/manifest.h"

/* `cause` is what the checker knows beyond the kind, or null. The result is null for an unknown kind. */
const char *advice_for(const char *kind, const char *cause, enum heddle_language language);

#endif
