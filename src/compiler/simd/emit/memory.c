/* Loads and stores, by their pattern. Where lanes store to one address, the last of them wins. */
#include "compiler/simd/emit/memory.h"

#include "compiler/simd/access_pattern.h"
#include "compiler/simd/emit/access.h"
#include "compiler/simd/emit/gathers.h"
#include "compiler/simd/emit/lane_loop.h"
#include "compiler/simd/emit/lanes.h"
#include "compiler/simd/emit/prefetch.h"
#include "compiler/simd/emit/records.h"
#include "compiler/simd/emit/vectors.h"
#include "compiler/simd/load_groups.h"

static LLVMValueRef move_contiguous(const struct access *access, LLVMValueRef mask)
{
    struct emitter *e = access->e;
    unsigned lanes = e->geometry->segment_lanes;
    int step = access->address.shape.stride > 0 ? 1 : -1, lowest = step > 0 ? 0 : (int)lanes - 1;
    LLVMValueRef stored = stored_vector(access), pieces[MAX_SEGMENTS] = {0};
    for (unsigned segment = 0; segment < e->geometry->segments; segment++) {
        int from = (int)(segment * lanes) + lowest;
        LLVMValueRef start =
            LLVMBuildGEP2(e->builder, access->type, base_of(&access->address, VIEW_SIGNED, segment),
                          &(LLVMValueRef){const_i64(e, -lowest)}, 1, "");
        LLVMValueRef moved =
            build_move(access, start, stored ? build_slice(e, stored, from, step, lanes) : NULL,
                       build_slice(e, mask, from, step, lanes));
        pieces[segment] = stored ? NULL : build_slice(e, moved, lowest, step, lanes);
    }
    return stored ? NULL : build_concatenation(e, pieces, e->geometry->segments);
}

static LLVMValueRef move_contiguous_under_mask(const struct access *access)
{
    struct emitter *e = access->e;
    bool can_mask = has_masked_moves(e->compilation, access->instruction);
    /* On AMD's processors AVX2's masked stores are slow, and any masked load streams at half the speed. */
    LLVMValueRef address = address_of(access->instruction);
    bool is_in_cache = points_to_shared_memory(address) || points_into_frame(address);
    if (mask_is_full(e) || (e->compilation->target->has_mask_registers && is_in_cache))
        return move_contiguous(access, e->mask);
    struct choice choice = begin_likely(e, build_all(e, e->mask));
    begin_unlikely(e, &choice, move_contiguous(access, LLVMConstAllOnes(LLVMTypeOf(e->mask))));
    return end_choice(e, &choice, can_mask ? move_contiguous(access, e->mask) : move_anywhere(access));
}

/* A segment with no active lane may have a wild address, so it reads some stack memory instead. */
static struct lanes load_each_segment(const struct access *access)
{
    struct emitter *e = access->e;
    unsigned lanes = e->geometry->segment_lanes;
    struct lanes result = {.shape = UNIFORM_SHAPE, .type = access->type};
    result.shape.per_segment = access->address.shape.per_segment;
    LLVMValueRef harmless = NULL;
    if (result.shape.per_segment && !mask_is_full(e))
        harmless = LLVMBuildPointerCast(e->builder, build_local(e, access->type), access->address.type, "");
    for (unsigned segment = 0; segment < base_count(e, result.shape); segment++) {
        LLVMValueRef address = base_of(&access->address, VIEW_SIGNED, segment);
        if (!harmless) {
            result.bases[0][segment] = build_copy(e, access->instruction, &address);
            continue;
        }
        LLVMValueRef is_active = build_any(e, build_slice(e, e->mask, (int)(segment * lanes), 1, lanes));
        address = LLVMBuildSelect(e->builder, is_active, address, harmless, "");
        result.bases[0][segment] = LLVMBuildLoad2(e->builder, access->type, address, "");
        LLVMSetAlignment(result.bases[0][segment], 1);
    }
    return result;
}

static LLVMValueRef move_by_pattern(const struct access *access, enum pattern pattern)
{
    if (pattern == PATTERN_CONTIGUOUS) {
        prefetch_ahead(access);
        return move_contiguous_under_mask(access);
    }
    if (pattern == PATTERN_FIELD)
        return load_field(access);
    struct lanes loaded = load_each_segment(access);
    return build_from_bases(access->e, &loaded);
}

/* LLVM's own expansion of a scatter is the better one, unless each lane needs a branch. */
static LLVMValueRef move_scattered(const struct access *access)
{
    struct emitter *e = access->e;
    if (!suits_vectors(e->compilation, access->instruction) ||
        has_gathers(e->compilation, access->instruction))
        return move_anywhere(access);
    if (mask_is_full(e))
        return move_by_addresses(access);
    if (!may_unroll_lanes(e))
        return move_anywhere(access);
    LLVMValueRef mask = e->mask;
    struct choice choice = begin_likely(e, build_all(e, mask));
    e->mask = LLVMConstAllOnes(LLVMTypeOf(mask));
    begin_unlikely(e, &choice, move_by_addresses(access));
    e->mask = mask;
    return end_choice(e, &choice, move_anywhere(access));
}

static LLVMValueRef move_vector(const struct access *access, enum pattern pattern)
{
    struct emitter *e = access->e;
    if (pattern == PATTERN_SCATTERED)
        return move_scattered(access);
    LLVMValueRef test = access->address.shape.guarded ? access->address.guard : NULL;
    if (pattern == PATTERN_FIELD)
        test = build_whole_vector_test(access);
    if (!test)
        return move_by_pattern(access, pattern);
    struct choice choice = begin_likely(e, test);
    begin_unlikely(e, &choice, move_by_pattern(access, pattern));
    return end_choice(e, &choice, often_fails_guard(access) ? move_scattered(access) : move_anywhere(access));
}

/* The vector form of a volatile access is a plain one, which LLVM could move, merge or drop. Other blocks
 * would see that. Where the processor would move it too, the fence is a real one: see cpu/memory_order.c. */
static void pin_if_volatile(struct emitter *e, LLVMValueRef access)
{
    if (LLVMGetVolatile(access) && !points_into_frame(address_of(access)) &&
        !points_to_shared_memory(address_of(access)))
        LLVMBuildFence(e->builder, LLVMAtomicOrderingSequentiallyConsistent,
                       !e->compilation->target->has_weak_memory_order, "");
}

void emit_load(struct emitter *e, LLVMValueRef load)
{
    struct access access = describe_access(e, load);
    enum pattern pattern = pattern_of(e->compilation, e->analysis, load);
    if (set_has(e->gathered, load))
        return;
    if (e->geometry->lanes == 1 || is_loaded_by_lane(e->compilation, e->analysis, load))
        prefetch_records(&access);
    if (is_flat(shape_of(e->analysis, load)))
        define_lanes(e, load, load_each_segment(&access));
    else if (!LLVMGetFirstUse(load) || (pattern == PATTERN_FLAT && is_ordered_access(load)))
        emit_lane_by_lane(e, load, build_copy);
    else if (is_loaded_by_lane(e->compilation, e->analysis, load))
        emit_gather(e, load);
    else
        define_vector(e, load, move_vector(&access, pattern));
    pin_if_volatile(e, load);
}

void emit_store(struct emitter *e, LLVMValueRef store)
{
    struct access access = describe_access(e, store);
    enum pattern pattern = pattern_of(e->compilation, e->analysis, store);
    LLVMValueRef value = LLVMGetOperand(store, 0);
    if (e->compilation->target->has_weak_memory_order)
        pin_if_volatile(e, store);
    if (is_uniform(access.address.shape) && is_uniform_value(e, value)) {
        build_copy(e, store, (LLVMValueRef[]){scalar_of(e, value), access.address.bases[0][0]});
    } else if (is_uniform(access.address.shape) && is_scalar_type(access.type)) {
        LLVMValueRef vector = vector_of(e, value);
        LLVMValueRef last = LLVMBuildExtractElement(e->builder, vector, build_last_active_lane(e), "");
        build_copy(e, store, (LLVMValueRef[]){last, access.address.bases[0][0]});
    } else if (pattern == PATTERN_FLAT) {
        /* Few lanes are active at such a store, and a scatter costs the same however few. */
        build_lane_by_lane(e, store, build_copy);
    } else if (pattern == PATTERN_FIELD || belongs_to_scattered_record(&access)) {
        emit_field_store(&access);
    } else {
        move_vector(&access, pattern);
    }
    pin_if_volatile(e, store);
}
