/* The files that OpenCL source has included, as a bundle records them (abi/bundle.h). */
#ifndef HEDDLE_RUNTIME_BUNDLE_INCLUDES_H
#define HEDDLE_RUNTIME_BUNDLE_INCLUDES_H

#include "runtime/bundle/record.h"

/* Adds a translation to the journal. `paths` are its includes, each with a terminator, up to an empty one. */
void includes_record_translation(XXH128_hash_t subject, const char *paths, const char *bitcode, size_t bytes);

enum includes_state { INCLUDES_SAME, INCLUDES_MISSING, INCLUDES_CHANGED };

/* Gives the worst that holds of any file, and leaves the record a plain translation unless one has changed.
 */
enum includes_state includes_compare(struct record *record, struct heddle_error *change);

#endif
