#include "cli/profile/timeline.h"

#include <string.h>

/* A browser is slow with more. */
enum { MOST_KEPT = 20000 };

/* The format's times are microseconds. */
static json_t *slice_of(const json_t *event, const char *label)
{
    const char *what = event_text(event, "what");
    bool is_compilation = strcmp(what, "compile") == 0;
    json_t *details = json_pack("{s:s*,s:s*,s:s*,s:s*}", "device", event_text(event, "device"), "engine",
                                event_text(event, "engine"), "shape", event_text(event, "shape"), "bytes",
                                event_text(event, "bytes"));
    json_t *slice = allocated(
        json_pack("{s:s+,s:s,s:s,s:f,s:f,s:I,s:I,s:o}", "name", is_compilation ? "compile " : "",
                  label ? label : event_text(event, "place"), "cat", label ? what : "nvtx", "ph",
                  label ? "X" : event_text(event, "phase"), "ts", (double)event_number(event, "began") / 1e3,
                  "dur", (double)event_number(event, "took") / 1e3, "pid", event_number(event, "process"),
                  "tid", event_number(event, "thread"), "args", details));
    if (event_number(event, "id"))
        json_object_set_new(slice, "id", json_integer(event_number(event, "id")));
    return slice;
}

void timeline_add(struct timeline *timeline, const json_t *event, const char *label)
{
    if (!timeline->trace && !timeline->first)
        return;
    json_t *slice = slice_of(event, label);
    if (timeline->trace) {
        fputs(timeline->count ? ",\n" : "\n", timeline->trace);
        json_dumpf(slice, timeline->trace, JSON_COMPACT | JSON_REAL_PRECISION(15));
    }
    if (timeline->count++ < MOST_KEPT && timeline->first)
        json_array_append(timeline->first, slice);
    json_decref(slice);
}
