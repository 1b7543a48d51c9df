/* An earlier command, as the other side of a race. */
#ifndef HEDDLE_CHECK_HOST_RIVALS_H
#define HEDDLE_CHECK_HOST_RIVALS_H

#include "check/findings.h"
#include "check/host/footprints.h"

static inline const char *name_rival(const struct footprint *rival)
{
    return rival->is_kernels ? "an earlier kernel" : "an earlier copy";
}

static inline void describe_rival(FILE *event, const struct footprint *rival, const char *cause)
{
    event_add(event, "cause", "%s", cause);
    event_add(event, "other_access", "%s", rival->writes ? "a write" : "a read");
    event_add(event, "other_command", "%s", rival->is_kernels ? "kernel" : "copy");
    event_add(event, "other_location", "%s",
              rival->origin.line ? rival->origin.line : caller_describe(&rival->origin.caller).text);
}

#endif
