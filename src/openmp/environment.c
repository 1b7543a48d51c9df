/* A directive makes all its changes to the table in one step under the lock, so the order of its items does
 * not matter and no thread sees it half done. Only some copies run outside, as transfers.h says. */
#include "openmp/environment.h"

#include <string.h>

#include "openmp/constants.h"
#include "openmp/parts.h"
#include "openmp/report.h"
#include "openmp/transfers.h"

static struct table *table_of(const struct directive *directive)
{
    return &directive->device->table;
}

static struct phrase describe_item(const struct item *item)
{
    return describe_storage(item->name, item->begin, (int64_t)item->bytes);
}

/* The mapping that an item lies in or, if it is empty, refers to. */
static struct mapping *look_up(const struct table *table, const struct item *item)
{
    if (item->bytes > 0 && item->role != ITEM_ATTACHMENT)
        return table_find(table, item->begin, item->bytes);
    struct mapping *mapping = table_find_pointee(table, item->begin);
    /* With unified memory, what follows a mapping is storage that the device may use as it is. */
    return mapping || devices_share_host_memory() ? mapping : table_find_ending_at(table, item->begin);
}

static struct claim claim_of(const struct item *item, uint64_t serial)
{
    return (struct claim){item->begin, item->bytes, item->type, serial};
}

static struct mapping *mapping_of_pointer(const struct table *table, const void *pointer)
{
    struct mapping *mapping = table_find(table, pointer, sizeof(void *));
    return mapping && mapping_contains(mapping, pointer, sizeof(void *)) &&
                   parts_have(mapping, pointer, sizeof(void *))
               ? mapping
               : NULL;
}

static bool is_in_transfer(const struct mapping *mapping)
{
    return mapping && mapping->in_transfer;
}

static bool must_wait(const struct directive *directive)
{
    const struct table *table = table_of(directive);
    if (table->transfer_count == 0)
        return false;
    for_each_item (item, directive) {
        if (item->role == ITEM_VALUE)
            continue;
        if (is_in_transfer(look_up(table, item)) ||
            (item->pointer && is_in_transfer(table_find(table, item->pointer, sizeof(void *)))))
            return true;
    }
    return false;
}

/* Takes the table's lock, and returns the serial number of this step. */
static uint64_t begin_step(struct directive *directive)
{
    struct table *table = table_of(directive);
    pthread_mutex_lock(&table->lock);
    transfers_settle(directive);
    while (must_wait(directive))
        pthread_cond_wait(&table->transfer_done, &table->lock);
    return ++table->directive_count;
}

/* Other threads may unmap whatever is not marked while the lock is free, so the directive lets go of that. */
static void mark_in_transfer(struct directive *directive, uint64_t serial)
{
    for_each_item (item, directive) {
        struct mapping *mapping = item->mapping;
        if (item->role != ITEM_STORAGE || !mapping)
            continue;
        if (item->is_copied || mapping->leaving || mapping->created_by == serial)
            transfers_mark(directive, mapping);
        else
            item->mapping = NULL;
    }
}

/* Copies the range, apart from what the clauses name in `other` and the items after it. */
static void copy_unnamed(const struct directive *directive, const struct mapping *mapping,
                         enum direction direction, struct claim claim, const struct item *other)
{
    for (; other < directive->items + directive->count; other++) {
        char *end = claim.begin + claim.bytes, *other_end = other->begin + other->bytes;
        if (other->role != ITEM_STORAGE || other->is_span || (other->type & MAP_IMPLICIT) ||
            other->bytes == 0 || other->begin >= end || other_end <= claim.begin)
            continue;
        if (other->begin > claim.begin)
            copy_unnamed(
                directive, mapping, direction,
                (struct claim){claim.begin, (size_t)(other->begin - claim.begin), claim.type, claim.serial},
                other + 1);
        if (other_end >= end)
            return;
        claim = (struct claim){other_end, (size_t)(end - other_end), claim.type, claim.serial};
    }
    parts_copy(table_of(directive)->device, mapping, direction, claim);
}

static void copy_item(const struct directive *directive, const struct item *item, enum direction direction,
                      uint64_t serial)
{
    if (item->kind == HEDDLE_ITEM_IMPLIED)
        copy_unnamed(directive, item->mapping, direction, claim_of(item, serial), directive->items);
    else
        parts_copy(table_of(directive)->device, item->mapping, direction, claim_of(item, serial));
}

/* Leaves the directive to be settled. */
static void copy_items(struct directive *directive, enum direction direction, uint64_t serial)
{
    size_t bytes = 0;
    for_each_item (item, directive)
        bytes += item->is_copied ? item->bytes : 0;
    bool unlocks = bytes > TABLE_LOCKED_COPY_BYTES;
    if (unlocks || directive->is_batched)
        mark_in_transfer(directive, serial);
    if (bytes == 0)
        return;
    if (unlocks)
        pthread_mutex_unlock(&table_of(directive)->lock);
    for_each_item (item, directive) {
        if (item->is_copied)
            copy_item(directive, item, direction, serial);
    }
    if (unlocks)
        pthread_mutex_lock(&table_of(directive)->lock);
}

/* The members have the counts, unless the struct is mapped as a whole. */
static bool changes_counts(const struct item *item)
{
    return item->mapping && !(item->is_span && item->mapping->is_in_parts);
}

static void tell_checker(const struct directive *directive, const struct item *item,
                         const struct mapping *mapping)
{
    struct phrase name = name_storage(item->name), place = locate_directive(directive->location);
    heddle_memory_describe(
        directive->device->runtime,
        &(struct heddle_memory_note){mapping->device_begin, item->bytes, name.text,
                                     *place.text ? place.text : "a directive with no source line",
                                     item->role == ITEM_PRIVATE ? NULL : item->begin, item->base,
                                     .is_for_region = directive->has_kernel && item->role != ITEM_PRIVATE});
}

/* 0 if what any allocation has will do. */
static size_t alignment_of(const struct directive *directive, const struct item *item)
{
    for_each_item (other, directive) {
        if (other->kind == HEDDLE_ITEM_ALIGNMENT && other->base == item->base)
            return other->bytes;
    }
    return 0;
}

static struct mapping *allocate_for(const struct directive *directive, const struct item *item)
{
    if (!item->base && (item->type & (MAP_TO | MAP_FROM)))
        heddle_die("%s maps %s through a null pointer. Allocate the memory first, or map a length of 0.",
                   describe_directive(directive->location).text, describe_item(item).text);
    struct heddle_error error;
    struct mapping *mapping = table_allocate(
        table_of(directive),
        (struct host_storage){item->base, item->begin, item->bytes,
                              directive->is_plain ? 0 : alignment_of(directive, item), item->is_span},
        &error);
    if (!mapping)
        heddle_die("%s cannot map %s: %s", describe_directive(directive->location).text,
                   describe_item(item).text, error.message);
    mapping->name = item->name;
    if (heddle_device_describe(directive->device->runtime)->checks)
        tell_checker(directive, item, mapping);
    return mapping;
}

static struct phrase describe_mapping(const struct mapping *mapping)
{
    return describe_storage(mapping->name, (void *)mapping->host.begin,
                            (int64_t)(mapping->host.end - mapping->host.begin));
}

/* Of a variable that no clause names, the part that is present stands for the whole. */
static void check_overlap(const struct directive *directive, const struct item *item)
{
    if (!(item->type & MAP_IMPLICIT))
        heddle_die(
            "%s maps %s, of which only a part is on the device, as %s. A mapping cannot grow: map the whole "
            "at first, or unmap the part.",
            describe_directive(directive->location).text, describe_item(item).text,
            describe_mapping(item->mapping).text);
    const struct mapping *second = table_next(table_of(directive), item->mapping);
    if (second && second->host.begin < (uintptr_t)item->begin + item->bytes)
        heddle_die(
            "%s uses %s, of which %s and %s are mapped separately. Map them in one directive, or name the "
            "one that the region needs in a map clause.",
            describe_directive(directive->location).text, describe_item(item).text,
            describe_mapping(item->mapping).text, describe_mapping(second).text);
}

static bool is_smaller_part(const struct mapping *mapping, const struct item *item)
{
    uintptr_t begin = (uintptr_t)item->begin;
    return mapping->host.begin >= begin && mapping->host.end <= begin + item->bytes &&
           mapping->host.end - mapping->host.begin < item->bytes;
}

/* Returns whether this replaced a mapping that an earlier item of the same directive had made. */
static bool map_item(const struct directive *directive, struct item *item, uint64_t serial)
{
    struct table *table = table_of(directive);
    bool replaced = false;
    while ((item->mapping = look_up(table, item)) && item->mapping->created_by == serial &&
           is_smaller_part(item->mapping, item)) {
        table_remove(table, item->mapping);
        replaced = true;
    }
    if (item->mapping) {
        if (!mapping_contains(item->mapping, item->begin, item->bytes))
            check_overlap(directive, item);
    } else if (item->bytes > 0 && (!devices_share_host_memory() || (item->type & MAP_CLOSE))) {
        item->mapping = allocate_for(directive, item);
        item->mapping->created_by = serial;
        item->mapping->is_in_parts = item->is_span;
        table_insert(table, item->mapping);
    }
    return replaced;
}

static void check_presence(const struct directive *directive)
{
    for_each_item (item, directive) {
        if (!(item->type & MAP_PRESENT) || item->role == ITEM_VALUE || item->role == ITEM_ATTACHMENT ||
            devices_share_host_memory())
            continue;
        const struct mapping *mapping = look_up(table_of(directive), item);
        bool is_in_gap =
            mapping && item->bytes > 0 && !item->is_span && !parts_have(mapping, item->begin, item->bytes);
        if (!mapping || is_in_gap ||
            (item->bytes > 0 && !(item->type & MAP_IMPLICIT) &&
             !mapping_contains(mapping, item->begin, item->bytes)))
            directive_refuse_absent(directive, item);
    }
}

static void map_storage(const struct directive *directive, uint64_t serial)
{
    for (bool is_stale = true; is_stale;) {
        is_stale = false;
        for_each_item (item, directive) {
            if (item->role == ITEM_STORAGE && item->bytes > 0)
                is_stale |= map_item(directive, item, serial);
        }
    }
}

static void enter_storage(struct item *item, uint64_t serial)
{
    if (changes_counts(item))
        parts_enter(item->mapping, claim_of(item, serial));
    item->is_copied = item->mapping && item->bytes > 0 && (item->type & MAP_TO) &&
                      parts_are_due(item->mapping, TO_DEVICE, claim_of(item, serial));
}

/* A pointer to nothing that is mapped keeps its value, which may be a device address already. */
static void translate_base(struct item *item)
{
    item->device_base = item->mapping ? mapping_translate(item->mapping, item->base) : item->base;
}

/* Comes after map_storage, so that a pointer finds what any item of the directive has mapped. */
static void enter_item(const struct directive *directive, struct item *item, uint64_t serial)
{
    if (item->role == ITEM_PRIVATE && item->bytes > 0) {
        item->mapping = allocate_for(directive, item);
        item->mapping->created_by = serial;
        item->is_copied = item->type & MAP_TO;
    } else if (item->role != ITEM_VALUE && !item->mapping) {
        item->mapping = look_up(table_of(directive), item);
    }
    if (item->role == ITEM_STORAGE)
        enter_storage(item, serial);
    translate_base(item);
}

static struct mapping *holder_of_pointer(const struct directive *directive, const struct item *item)
{
    if (item->role == ITEM_CAPTURE || item->kind == HEDDLE_ITEM_POINTER)
        for_each_item (copy, directive) {
            if (copy->role == ITEM_PRIVATE && copy->mapping &&
                mapping_contains(copy->mapping, item->pointer, sizeof(void *)))
                return copy->mapping;
        }
    return mapping_of_pointer(table_of(directive), item->pointer);
}

/* By the time that a task runs, other mapped data may lie where its local pointer was. A pointer that is
 * still there is the base of one of the directive's items. */
static bool is_still_base(const struct directive *directive, const void *value)
{
    for (int32_t i = 0; i < directive->clauses->count; i++)
        if (directive->clauses->bases[i] == value)
            return true;
    return false;
}

static void attach(struct directive *directive, struct item *item, uint64_t serial)
{
    if (!item->mapping && !devices_share_host_memory())
        return;
    struct mapping *holder = holder_of_pointer(directive, item);
    if (!holder)
        return;
    bool either_is_new =
        parts_are_due(holder, TO_DEVICE, (struct claim){item->pointer, sizeof(void *), .serial = serial}) ||
        (item->mapping &&
         parts_are_due(item->mapping, TO_DEVICE, (struct claim){item->begin, .serial = serial}));
    if (item->role == ITEM_ATTACHMENT && !either_is_new && !(item->type & MAP_ALWAYS))
        return;
    if (item->role == ITEM_ATTACHMENT) {
        memcpy((void *)&item->base, item->pointer, sizeof item->base);
        if (!is_still_base(directive, item->base))
            return;
        translate_base(item);
    }
    mapping_attach(table_of(directive)->device, holder, item->pointer, &item->device_base);
    if (directive->is_batched)
        transfers_mark(directive, holder);
}

/* Returns with the table's lock, and with the step's serial number. */
static uint64_t enter(struct directive *directive)
{
    uint64_t serial = begin_step(directive);
    check_presence(directive);
    map_storage(directive, serial);
    for_each_item (item, directive)
        enter_item(directive, item, serial);
    for_each_item (item, directive) {
        if (item->pointer)
            attach(directive, item, serial);
    }
    copy_items(directive, TO_DEVICE, serial);
    return serial;
}

void environment_enter(struct directive *directive)
{
    enter(directive);
    transfers_settle(directive);
    pthread_mutex_unlock(&table_of(directive)->lock);
}

static bool has_marked_only_its_own(const struct directive *directive, uint64_t serial)
{
    for (size_t i = 0; i < directive->marked.count; i++)
        if (directive->marked.items[i]->created_by != serial)
            return false;
    return true;
}

/* What the directive has made stays marked while the kernel runs. So nobody else can map it, and it is sure
 * to be unmapped and copied out afterwards. */
void environment_enter_for_kernel(struct directive *directive)
{
    directive->has_kernel = true;
    uint64_t serial = enter(directive);
    if (!directive->is_batched || !has_marked_only_its_own(directive, serial))
        transfers_settle(directive);
    pthread_mutex_unlock(&table_of(directive)->lock);
}

static void release_storage(const struct directive *directive, struct item *item, uint64_t serial)
{
    item->mapping = look_up(table_of(directive), item);
    if (changes_counts(item))
        parts_release(item->mapping, claim_of(item, serial));
    if (item->mapping)
        item->mapping->leaving = !parts_are_held(item->mapping);
}

static void remove_leaving(const struct directive *directive)
{
    /* Several items may share a mapping. The first keeps hold of it. */
    for_each_item (item, directive) {
        if (item->role == ITEM_STORAGE && item->mapping) {
            if (item->mapping->leaving)
                item->mapping->leaving = false;
            else
                item->mapping = NULL;
        }
    }
    for_each_item (item, directive) {
        if (item->role == ITEM_STORAGE && item->mapping)
            table_remove(table_of(directive), item->mapping);
        else if (item->role == ITEM_PRIVATE && item->bytes > 0 && item->mapping)
            table_discard(table_of(directive), item->mapping);
    }
}

static bool holds_memory(const struct directive *directive)
{
    for_each_item (item, directive) {
        if (item->role == ITEM_STORAGE || item->role == ITEM_PRIVATE)
            return true;
    }
    return false;
}

static bool is_copied_out(const struct item *item, uint64_t serial)
{
    return item->role == ITEM_STORAGE && item->mapping && (item->type & MAP_FROM) &&
           parts_are_due(item->mapping, TO_HOST, claim_of(item, serial)) && !is_host_constant(item->begin);
}

void environment_exit(struct directive *directive)
{
    if (!holds_memory(directive) && directive->marked.count == 0)
        return;
    uint64_t serial = begin_step(directive);
    check_presence(directive);
    for_each_item (item, directive) {
        if (item->role == ITEM_STORAGE)
            release_storage(directive, item, serial);
    }
    for_each_item (item, directive)
        item->is_copied = !item->is_copied_early && is_copied_out(item, serial);
    copy_items(directive, TO_HOST, serial);
    transfers_settle(directive);
    remove_leaving(directive);
    pthread_mutex_unlock(&table_of(directive)->lock);
}

/* While the directive has marks, all that its items still refer to is its own. */
static void copy_out_early(const struct directive *directive)
{
    for_each_item (item, directive) {
        item->is_copied_early = item->role == ITEM_STORAGE && item->mapping && !item->mapping->is_in_parts &&
                                (item->type & MAP_FROM) && !is_host_constant(item->begin);
        if (item->is_copied_early)
            copy_item(directive, item, TO_HOST, 0);
    }
}

void environment_exit_after_kernel(struct directive *directive)
{
    if (directive->marked.count > 0)
        copy_out_early(directive);
    transfers_wait(directive);
    environment_exit(directive);
}
