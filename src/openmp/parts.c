#include "openmp/parts.h"

#include <sys/param.h>

#include "openmp/allocation.h"
#include "openmp/clang_abi.h"

#define for_each_part(each, mapping)              \
    for (struct part * (each) = (mapping)->parts; \
         (each) && (each) < (mapping)->parts + (mapping)->part_count; (each)++)

static bool overlaps(const struct part *part, const void *begin, size_t bytes)
{
    return part->begin < (uintptr_t)begin + MAX(bytes, 1) && (uintptr_t)begin < part->end;
}

static bool is_counted(const struct mapping *mapping, struct claim claim)
{
    return mapping->kind == MAPPING_COUNTED && (claim.bytes > 0 || mapping_contains(mapping, claim.begin, 0));
}

static struct reference_count *count_for(struct counts *counts, struct claim claim)
{
    return claim.type & MAP_HOLD ? &counts->hold : &counts->dynamic;
}

static void increase(struct counts *counts, struct claim claim)
{
    struct reference_count *count = count_for(counts, claim);
    count->value += count->changed_by != claim.serial;
    count->changed_by = claim.serial;
}

static void decrease(struct counts *counts, struct claim claim)
{
    struct reference_count *count = count_for(counts, claim);
    if (claim.type & MAP_DELETE)
        count->value = 0;
    else if (count->changed_by != claim.serial && count->value > 0)
        count->value--;
    count->changed_by = claim.serial;
}

static void clear_absent(struct mapping *mapping)
{
    uint32_t kept = 0;
    for_each_part (part, mapping) {
        if (is_held(&part->counts))
            mapping->parts[kept++] = *part;
        else
            mapping_detach(mapping, part->begin, part->end);
    }
    mapping->part_count = kept;
}

/* Makes a part of each stretch of the range that has none. */
static void fill_gaps(struct mapping *mapping, struct claim claim)
{
    uintptr_t end = MIN((uintptr_t)claim.begin + claim.bytes, mapping->host.end);
    for (uintptr_t at = MAX((uintptr_t)claim.begin, mapping->host.begin); at < end;) {
        struct part next = {.begin = end, .end = end};
        for_each_part (part, mapping) {
            if (part->end > at && part->begin < next.begin)
                next = *part;
        }
        if (at < next.begin) {
            mapping->parts = allocated(reallocarray(mapping->parts, mapping->part_count + 1, sizeof next));
            mapping->parts[mapping->part_count++] = (struct part){at, next.begin, .created_by = claim.serial};
        }
        at = next.end;
    }
}

/* Of a variable that no clause names, the part that is present stands for the whole. */
static bool has_stand_in(const struct mapping *mapping, struct claim claim)
{
    for_each_part (part, mapping) {
        if ((claim.type & MAP_IMPLICIT) && part->created_by != claim.serial &&
            overlaps(part, claim.begin, claim.bytes))
            return true;
    }
    return false;
}

void parts_enter(struct mapping *mapping, struct claim claim)
{
    if (!is_counted(mapping, claim))
        return;
    if (!mapping->is_in_parts) {
        increase(&mapping->counts, claim);
        return;
    }
    clear_absent(mapping);
    if (!has_stand_in(mapping, claim))
        fill_gaps(mapping, claim);
    for_each_part (part, mapping) {
        if (overlaps(part, claim.begin, claim.bytes))
            increase(&part->counts, claim);
    }
}

void parts_release(struct mapping *mapping, struct claim claim)
{
    if (!is_counted(mapping, claim))
        return;
    if (!mapping->is_in_parts)
        decrease(&mapping->counts, claim);
    for_each_part (part, mapping) {
        if (is_held(&part->counts) && overlaps(part, claim.begin, claim.bytes))
            decrease(&part->counts, claim);
    }
}

uint64_t parts_count(const struct mapping *mapping)
{
    uint64_t most = mapping->counts.dynamic.value + mapping->counts.hold.value;
    for_each_part (part, mapping)
        most = MAX(most, part->counts.dynamic.value + part->counts.hold.value);
    return most;
}

bool parts_are_held(const struct mapping *mapping)
{
    return mapping->kind != MAPPING_COUNTED || parts_count(mapping) > 0;
}

bool parts_have(const struct mapping *mapping, const void *begin, size_t bytes)
{
    for_each_part (part, mapping) {
        if (is_held(&part->counts) && overlaps(part, begin, bytes))
            return true;
    }
    return !mapping->is_in_parts;
}

static bool is_due(const struct part *part, enum direction direction, struct claim claim)
{
    const struct counts *counts = &part->counts;
    if (!overlaps(part, claim.begin, claim.bytes))
        return false;
    if (is_held(counts))
        return (claim.type & MAP_ALWAYS) || (direction == TO_DEVICE && part->created_by == claim.serial);
    return direction == TO_HOST && MAX(counts->dynamic.changed_by, counts->hold.changed_by) == claim.serial;
}

bool parts_are_due(const struct mapping *mapping, enum direction direction, struct claim claim)
{
    if (!mapping->is_in_parts)
        return (claim.type & MAP_ALWAYS) ||
               (direction == TO_DEVICE ? mapping->created_by == claim.serial : !parts_are_held(mapping));
    for_each_part (part, mapping) {
        if (is_due(part, direction, claim))
            return true;
    }
    return false;
}

void parts_copy(struct heddle_device *device, const struct mapping *mapping, enum direction direction,
                struct claim claim)
{
    if (!mapping->is_in_parts)
        mapping_copy(device, mapping, direction, claim.begin, claim.bytes);
    for_each_part (part, mapping) {
        uintptr_t begin = MAX(part->begin, (uintptr_t)claim.begin);
        if (claim.bytes > 0 && is_due(part, direction, claim))
            mapping_copy(device, mapping, direction, (char *)begin,
                         MIN(part->end, (uintptr_t)claim.begin + claim.bytes) - begin);
    }
}
