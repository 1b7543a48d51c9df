/* Objects that are the device's copies of the host's variables, and what goes wrong between the two. */
#ifndef HEDDLE_CHECK_HOST_MAPPINGS_H
#define HEDDLE_CHECK_HOST_MAPPINGS_H

#include "check/objects.h"

void begin_mapping(struct object *object, const struct heddle_memory_note *note);
void end_mapping(struct object *object);

static inline bool is_host_copy(const struct object *object, const char *on_device, const char *on_host)
{
    return object && object->host && on_host == object->host + (on_device - object->start);
}

/* A copy between the two. It returns how many of the bytes the host has. */
uint64_t send_to_mapping(struct object *object, uint64_t offset, uint64_t bytes);
uint64_t fetch_from_mapping(struct object *object, uint64_t offset, uint64_t bytes);

/* The host's own access, or a transfer that has nothing to do with a mapping. `flags` are heddle_access_flag
 * bits. */
void touch_host_copies(const char *begin, uint64_t bytes, unsigned flags, bool is_transfer,
                       const char *place);

#endif
