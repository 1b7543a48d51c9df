#include "openmp/update.h"

#include <sys/param.h>

#include "openmp/parts.h"
#include "openmp/report.h"
#include "openmp/sections.h"
#include "openmp/transfers.h"

/* Copies whatever parts of the range are mapped. The table's lock is held, but let go for a large part. */
static void update_range(struct directive *directive, size_t index, char *begin, size_t bytes)
{
    const struct item *item = &directive->items[index];
    struct table *table = &directive->device->table;
    bool must_be_present = (item->type & MAP_PRESENT) && !devices_share_host_memory();
    while (bytes > 0) {
        struct mapping *mapping = table_find(table, begin, bytes);
        if (mapping && mapping->in_transfer && !transfers_have_marked(directive, mapping)) {
            transfers_settle(directive);
            mapping = table_find_settled(table, begin, bytes);
        }
        if (must_be_present &&
            !(mapping && mapping_contains(mapping, begin, bytes) && parts_have(mapping, begin, bytes)))
            directive_refuse_absent(directive, item);
        if (!mapping)
            return;
        size_t covered = MIN(bytes, mapping->host.end - (uintptr_t)begin);
        bool unlocks = covered > TABLE_LOCKED_COPY_BYTES;
        if (unlocks || directive->is_batched)
            transfers_mark(directive, mapping);
        if (unlocks)
            pthread_mutex_unlock(&table->lock);
        parts_copy(table->device, mapping, item->type & MAP_TO ? TO_DEVICE : TO_HOST,
                   (struct claim){begin, covered, MAP_ALWAYS, UINT64_MAX});
        if (unlocks)
            pthread_mutex_lock(&table->lock);
        begin += covered;
        bytes -= covered;
    }
}

static void expand_strided_mappers(struct directive *directive)
{
    for (size_t index = 0; index < directive->count; index++) {
        struct item *item = &directive->items[index];
        if (!item->mapper || item->role != ITEM_STORAGE || !(item->type & MAP_STRIDED))
            continue;
        item->role = ITEM_LOOKUP;
        section_visit(directive, index, directive_add_element);
    }
}

void update_items(struct directive *directive)
{
    expand_strided_mappers(directive);
    struct table *table = &directive->device->table;
    pthread_mutex_lock(&table->lock);
    for (size_t index = 0; index < directive->count; index++) {
        const struct item *item = &directive->items[index];
        if (item->role != ITEM_STORAGE || !(item->type & (MAP_TO | MAP_FROM)))
            continue;
        if (item->type & MAP_STRIDED)
            section_visit(directive, index, update_range);
        else
            update_range(directive, index, item->begin, item->bytes);
    }
    transfers_settle(directive);
    pthread_mutex_unlock(&table->lock);
}
