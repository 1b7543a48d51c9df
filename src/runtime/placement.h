/* Writes the real lines and folders of a kernel into its object, as abi/placement.h describes. */
#ifndef HEDDLE_RUNTIME_PLACEMENT_H
#define HEDDLE_RUNTIME_PLACEMENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct places {
    const uint32_t *lines;
    size_t line_count;
    const char *folders; /* each has its terminator */
    size_t folder_bytes;
};

/* Returns the hash that the object has afterwards, or 0 if it has no sites. */
uint64_t place_object(const struct places *places, char *object, size_t bytes, bool *has_changed);

/* Puts real lines for the placeholders in a text, which does not grow by that. */
void place_text(const struct places *places, char *text);

#endif
