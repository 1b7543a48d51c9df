#include "openmp/transfers.h"

#include "openmp/allocation.h"

void transfers_mark(struct directive *directive, struct mapping *mapping)
{
    if (mapping->in_transfer)
        return;
    struct marked_mappings *marked = &directive->marked;
    if (marked->count == marked->room) {
        marked->room = 2 * marked->room + 8;
        marked->items = (struct mapping **)allocated(
            reallocarray((void *)marked->items, marked->room, sizeof *marked->items));
    }
    directive->device->table.transfer_count += marked->count == 0;
    marked->items[marked->count++] = mapping;
    mapping->in_transfer = true;
}

bool transfers_have_marked(const struct directive *directive, const struct mapping *mapping)
{
    for (size_t i = directive->marked.count; mapping->in_transfer && i > 0; i--)
        if (directive->marked.items[i - 1] == mapping)
            return true;
    return false;
}

void transfers_wait(const struct directive *directive)
{
    struct heddle_error error;
    if (directive->is_batched && !heddle_batch_wait(directive->device->runtime, &error))
        heddle_die("%s", error.message);
}

void transfers_settle(struct directive *directive)
{
    struct marked_mappings *marked = &directive->marked;
    if (marked->count == 0)
        return;
    struct table *table = &directive->device->table;
    if (directive->is_batched) {
        pthread_mutex_unlock(&table->lock);
        transfers_wait(directive);
        pthread_mutex_lock(&table->lock);
    }
    for (size_t i = 0; i < marked->count; i++)
        marked->items[i]->in_transfer = false;
    free((void *)marked->items);
    *marked = (struct marked_mappings){0};
    table->transfer_count--;
    pthread_cond_broadcast(&table->transfer_done);
}
