/* Arrays of small structs. The lanes' records are moved as one stretch of memory, which the accesses to their
 * several fields share. */
#include "compiler/simd/emit/records.h"

#include <string.h>
#include <sys/param.h>

#include "compiler/simd/access_pattern.h"
#include "compiler/simd/emit/access.h"
#include "compiler/simd/emit/lane_loop.h"
#include "compiler/simd/emit/lanes.h"
#include "compiler/simd/emit/vectors.h"

enum { MAX_SPAN = MAX_FIELDS * MAX_LANES, SEARCH_DISTANCE = 200 };

#define UNRELATED INT64_MAX

static bool is_scattered(const struct access *access)
{
    return pattern_of(access->e->compilation, access->e->analysis, access->instruction) == PATTERN_SCATTERED;
}

/* Scattered records are as long as one move can be. */
static int field_count(const struct access *access)
{
    return (int)(is_scattered(access) ? MIN(MAX_FIELDS, register_bytes(access->e) / access->bytes)
                                      : access->address.shape.stride / access->bytes);
}

/* How many fields past the access's own the other instruction's lies. */
static int64_t distance_to(const struct access *access, LLVMValueRef other)
{
    if ((!LLVMIsALoadInst(other) && !LLVMIsAStoreInst(other)) || accessed_type(other) != access->type ||
        is_ordered_access(other))
        return UNRELATED;
    int64_t from = 0, to = 0;
    if (root_of_address(address_of(access->instruction), &from) != root_of_address(address_of(other), &to) ||
        (to - from) % access->bytes)
        return UNRELATED;
    return (to - from) / access->bytes;
}

/* Fields that fit in one record, counted from the access's own. */
struct window {
    int64_t first, last;
};

static bool extend_window(const struct access *access, struct window *window, int64_t field)
{
    if (field == UNRELATED || MAX(window->last, field) - MIN(window->first, field) >= field_count(access))
        return false;
    *window = (struct window){MIN(window->first, field), MAX(window->last, field)};
    return true;
}

/* A call may not return, and so protect what follows it. */
static bool is_within_reach(LLVMValueRef instruction, int distance)
{
    return instruction && distance < SEARCH_DISTANCE &&
           (!LLVMIsACallInst(instruction) || is_pure(instruction));
}

static unsigned span_of(const struct access *access)
{
    unsigned lanes = access->e->geometry->segment_lanes, span = lanes;
    while (span < lanes * field_count(access))
        span *= 2;
    return span;
}

static LLVMValueRef build_resized(struct emitter *e, LLVMValueRef vector, unsigned length)
{
    int indices[MAX_SPAN];
    for (unsigned i = 0; i < length; i++)
        indices[i] = (int)MIN(i, lanes_in(vector));
    return length == lanes_in(vector) ? vector : build_shuffle(e, vector, NULL, indices, length);
}

static LLVMValueRef move_stretch(const struct access *access, unsigned segment, int64_t first_field,
                                 LLVMValueRef value, const bool *moved)
{
    struct emitter *e = access->e;
    LLVMValueRef flags[MAX_SPAN];
    for (unsigned i = 0; i < span_of(access); i++)
        flags[i] = LLVMConstInt(e->i1, moved[i], false);
    LLVMValueRef start =
        LLVMBuildGEP2(e->builder, access->type, base_of(&access->address, VIEW_SIGNED, segment),
                      &(LLVMValueRef){const_i64(e, first_field)}, 1, "");
    /* Without masked moves a stretch has no gaps, and is moved as a vector of just its length. */
    unsigned length = span_of(access);
    while (!has_masked_moves(e->compilation, access->instruction) && !moved[length - 1])
        length--;
    LLVMValueRef move = build_move(access, start, value ? build_resized(e, value, length) : NULL,
                                   LLVMConstVector(flags, length));
    set_metadata(move, "tbaa", NULL);
    return value ? NULL : build_resized(e, move, span_of(access));
}

/* The load of each field asks for the same stretch, and LLVM merges them unless a store comes between. */
LLVMValueRef load_field(const struct access *access)
{
    struct emitter *e = access->e;
    struct window window = {0};
    for (int forwards = 0; forwards < 2; forwards++) {
        LLVMValueRef other = access->instruction;
        for (int distance = 0; is_within_reach(other, distance); distance++) {
            extend_window(access, &window, distance_to(access, other));
            other = forwards ? LLVMGetNextInstruction(other) : LLVMGetPreviousInstruction(other);
        }
    }
    unsigned lanes = e->geometry->segment_lanes;
    bool moved[MAX_SPAN] = {0};
    memset(moved, true, (lanes - 1) * field_count(access) + window.last - window.first + 1);
    LLVMValueRef pieces[MAX_SEGMENTS] = {0};
    for (unsigned segment = 0; segment < e->geometry->segments; segment++)
        pieces[segment] = build_slice(e, move_stretch(access, segment, window.first, NULL, moved),
                                      (int)-window.first, field_count(access), lanes);
    return build_concatenation(e, pieces, e->geometry->segments);
}

static bool is_stored(const struct access *access, LLVMValueRef *stores, int64_t field)
{
    for_each_item (store, stores)
        if (distance_to(access, *store) == field)
            return true;
    return false;
}

/* This store and those after it to other fields, as far as nothing in between could tell if all came last. */
static LLVMValueRef *find_store_group(const struct access *access)
{
    LLVMValueRef *stores = NULL, other = access->instruction;
    struct window window = {0};
    for (int distance = 0; is_within_reach(other, distance);
         distance++, other = LLVMGetNextInstruction(other)) {
        if (is_pure(other))
            continue;
        int64_t field = distance_to(access, other);
        if (is_stored(access, stores, field) || !extend_window(access, &window, field))
            break;
        if (LLVMIsAStoreInst(other))
            arrput(stores, other);
    }
    return stores;
}

static void store_fields(const struct access *access, LLVMValueRef *stores)
{
    struct emitter *e = access->e;
    int lanes = (int)e->geometry->segment_lanes, fields = field_count(access), indices[MAX_SPAN] = {0};
    int64_t first = 0;
    for_each_item (store, stores)
        first = MIN(first, distance_to(access, *store));
    bool moved[MAX_SPAN] = {0};
    for (unsigned segment = 0; segment < e->geometry->segments; segment++) {
        LLVMValueRef columns[MAX_FIELDS];
        for (int field = 0; field < MAX_FIELDS; field++)
            columns[field] = LLVMGetPoison(LLVMVectorType(access->type, lanes));
        for_each_item (store, stores) {
            int field = (int)(distance_to(access, *store) - first);
            columns[field] =
                build_slice(e, vector_of(e, LLVMGetOperand(*store, 0)), (int)segment * lanes, 1, lanes);
            for (int lane = 0; lane < lanes; lane++) {
                indices[lane * fields + field] = field * lanes + lane;
                moved[lane * fields + field] = true;
            }
        }
        LLVMValueRef table = build_concatenation(e, columns, span_of(access) / lanes);
        move_stretch(access, segment, first, build_shuffle(e, table, NULL, indices, span_of(access)), moved);
    }
}

/* A stretch with gaps takes masked stores, and AVX2's are several times slower than this on AMD's processors.
 */
static void store_one_by_one(struct emitter *e, LLVMValueRef *stores)
{
    unsigned lanes = e->geometry->segment_lanes;
    LLVMValueRef vectors[MAX_FIELDS];
    for (int i = 0; i < arrlen(stores); i++)
        vectors[i] = vector_of(e, LLVMGetOperand(stores[i], 0));
    for (unsigned lane = 0; lane < e->geometry->lanes; lane++) {
        for (int i = 0; i < arrlen(stores); i++) {
            struct lanes address = lanes_of(e, address_of(stores[i]));
            LLVMValueRef offset = const_i64(e, lane % lanes * address.shape.stride);
            LLVMValueRef place = LLVMBuildGEP2(e->builder, e->i8,
                                               base_of(&address, VIEW_SIGNED, lane / lanes), &offset, 1, "");
            build_copy(e, stores[i], (LLVMValueRef[]){build_member(e, vectors[i], lane), place});
        }
    }
}

/* The first field of the stores, if they are several and leave no gap. */
static int64_t first_of_solid_record(const struct access *access, LLVMValueRef *stores)
{
    struct window window = {0};
    for_each_item (store, stores)
        extend_window(access, &window, distance_to(access, *store));
    return arrlen(stores) > 1 && window.last - window.first + 1 == arrlen(stores) ? window.first : UNRELATED;
}

/* All lanes are active, and each stores its record at once. */
static void store_whole_records(const struct access *access, LLVMValueRef *stores, int64_t first)
{
    struct emitter *e = access->e;
    int lanes = (int)e->geometry->lanes, fields = (int)arrlen(stores), width = 2, indices[MAX_SPAN];
    while (width < fields)
        width *= 2;
    LLVMValueRef columns[MAX_FIELDS];
    for (int field = 0; field < width; field++) {
        columns[field] = LLVMGetPoison(wide_type(e, access->type));
        for (int lane = 0; lane < lanes; lane++)
            indices[lane * width + field] = field * lanes + lane;
    }
    for_each_item (store, stores)
        columns[distance_to(access, *store) - first] = vector_of(e, LLVMGetOperand(*store, 0));
    LLVMValueRef records =
        build_shuffle(e, build_concatenation(e, columns, width), NULL, indices, width * lanes);
    bool is_linear = access->address.shape.spread == SPREAD_LINEAR && !access->address.shape.guarded;
    LLVMValueRef places = is_linear ? NULL : build_indices(access);
    for (int lane = 0; lane < lanes; lane++) {
        LLVMValueRef address = build_step(e, build_lane_address(access, places, lane), first * access->bytes);
        LLVMSetAlignment(
            LLVMBuildStore(e->builder, build_slice(e, records, lane * width, 1, fields), address), 1);
    }
}

static void store_anywhere(struct emitter *e, LLVMValueRef *stores)
{
    for_each_item (store, stores) {
        struct access single = describe_access(e, *store);
        move_anywhere(&single);
    }
}

static void scatter_records(const struct access *access, LLVMValueRef *stores)
{
    struct emitter *e = access->e;
    int64_t first = first_of_solid_record(access, stores);
    if (first == UNRELATED || !may_unroll_lanes(e)) {
        store_anywhere(e, stores);
    } else if (mask_is_full(e)) {
        store_whole_records(access, stores, first);
    } else {
        struct choice choice = begin_likely(e, build_all(e, e->mask));
        store_whole_records(access, stores, first);
        begin_unlikely(e, &choice, NULL);
        store_anywhere(e, stores);
        end_choice(e, &choice, NULL);
    }
}

static void store_side_by_side(const struct access *access, LLVMValueRef *stores)
{
    struct emitter *e = access->e;
    LLVMValueRef test = build_whole_vector_test(access);
    struct choice choice = test ? begin_likely(e, test) : (struct choice){0};
    if (e->compilation->target->has_mask_registers || arrlen(stores) == field_count(access))
        store_fields(access, stores);
    else
        store_one_by_one(e, stores);
    if (!test)
        return;
    begin_unlikely(e, &choice, NULL);
    if (often_fails_guard(access))
        scatter_records(access, stores);
    else
        store_anywhere(e, stores);
    end_choice(e, &choice, NULL);
}

bool belongs_to_scattered_record(const struct access *access)
{
    struct emitter *e = access->e;
    if (!is_scattered(access) || is_ordered_access(access->instruction) ||
        !suits_vectors(e->compilation, access->instruction))
        return false;
    if (e->deferred_stores)
        return true;
    LLVMValueRef *stores = find_store_group(access);
    bool is_solid = first_of_solid_record(access, stores) != UNRELATED;
    arrfree(stores);
    return is_solid;
}

void emit_field_store(const struct access *access)
{
    struct emitter *e = access->e;
    if (!e->deferred_stores)
        e->deferred_stores = find_store_group(access);
    if (e->deferred_stores && arrlast(e->deferred_stores) != access->instruction)
        return;
    (is_scattered(access) ? scatter_records : store_side_by_side)(access, e->deferred_stores);
    arrfree(e->deferred_stores);
}
