/* Taking code from bundles. A bundle that should have what is wanted, and has not, is named in one warning.
 */
#ifndef HEDDLE_RUNTIME_BUNDLE_LOOKUP_H
#define HEDDLE_RUNTIME_BUNDLE_LOOKUP_H

#include "runtime/bundle/record.h"

/* `wanted` has the kind and subject and, for an image, the name and specialization. Its content, if any, is
 * the bitcode, whose file may have a bundle of its own. The entry gets no path. */
bool bundle_fetch(const struct heddle_device *device, const struct record *wanted, struct cache_entry *entry);

/* Whether there is a translation whose source includes files, of which some are gone and none has changed. */
bool bundle_outlives_includes(const struct heddle_device *device, const struct record *wanted);

#endif
