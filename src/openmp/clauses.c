#include "openmp/clauses.h"

#include <stdlib.h>

#include "openmp/images.h"
#include "openmp/members.h"
#include "openmp/report.h"
#include "openmp/snapshots.h"
#include "runtime/checking.h"

static void check_lengths(const struct directive *directive)
{
    for_each_item (item, directive) {
        if (item->role != ITEM_VALUE && (int64_t)item->bytes < 0)
            heddle_die("%s names %s, which has a negative length. Check the bounds of the array section.",
                       describe_directive(directive->location).text,
                       describe_storage(item->name, item->begin, (int64_t)item->bytes).text);
    }
}

void directive_open(struct directive *directive, const struct source_location *location,
                    struct device *device, const struct map_clauses *clauses)
{
    images_map_variables(device);
    if (heddle_is_profiling())
        heddle_profile_purpose(locate_directive(location).text, "");
    if (heddle_is_checking())
        heddle_check_directive(locate_directive(location).text);
    directive->has_kernel = false;
    directive->location = location;
    directive->device = device;
    directive->items = directive->inline_items;
    directive->count = 0;
    directive->clauses = clauses;
    directive->is_plain = true;
    directive->is_batched = heddle_batch_begin(device->runtime);
    directive->marked = (struct marked_mappings){0};
    directive->capacity = DIRECTIVE_INLINE_ITEMS;
    for (int32_t i = 0; i < clauses->count; i++)
        directive_add_item(directive, clauses->bases[i], clauses->begins[i], clauses->sizes[i],
                           clauses->types[i], clauses->names ? clauses->names[i] : NULL);
    if (!directive->is_plain) {
        members_settle(directive);
        snapshots_use(directive);
        check_lengths(directive);
    }
    if (!clauses->mappers)
        return;
    directive_expand_mappers(directive, clauses);
    members_find_references(directive);
    check_lengths(directive);
}

void directive_close(struct directive *directive)
{
    if (directive->is_batched)
        heddle_batch_end(directive->device->runtime);
    if (heddle_is_profiling())
        heddle_profile_purpose("", "");
    heddle_check_directive(NULL);
    if (directive->items != directive->inline_items)
        free(directive->items);
}
