/* The sites of resumption.h: when lanes are parked, and how they and the runtime tell each other of it. */
#include "compiler/simd/emit/parking.h"

#include "compiler/simd/emit/lanes.h"
#include "compiler/simd/emit/reshape.h"
#include "compiler/simd/emit/slots.h"
#include "compiler/simd/emit/vectors.h"
#include "compiler/simd/resumption.h"
#include "compiler/simd/wait_loops.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"

/* A lane that is alone in wanting a lock most likely waits for another core, and not for long. */
enum { LONE_LOCKING_TURNS = 48 };

#define FIELD(name) offsetof(struct heddle_parking, name)

static LLVMValueRef field_address(struct emitter *e, size_t offset)
{
    return LLVMBuildInBoundsGEP2(e->builder, e->i8, e->parking.record,
                                 &(LLVMValueRef){const_i64(e, (int64_t)offset)}, 1, "");
}

static void store_field(struct emitter *e, size_t offset, LLVMValueRef value)
{
    LLVMSetAlignment(LLVMBuildStore(e->builder, value, field_address(e, offset)), sizeof(uint32_t));
}

static LLVMValueRef load_field_as(struct emitter *e, size_t offset, LLVMTypeRef type)
{
    LLVMValueRef load = LLVMBuildLoad2(e->builder, type, field_address(e, offset), "");
    LLVMSetAlignment(load, sizeof(uint32_t));
    return load;
}

static LLVMValueRef load_lane_bits(struct emitter *e, size_t offset)
{
    return LLVMBuildTrunc(e->builder, load_field_as(e, offset, e->i64), e->lane_set, "");
}

static LLVMValueRef load_word(struct emitter *e, LLVMValueRef variable)
{
    return LLVMBuildLoad2(e->builder, e->i32, variable, "");
}

static LLVMValueRef load_parked_lanes(struct emitter *e)
{
    return LLVMBuildLoad2(e->builder, e->lane_set, e->parking.parked_lanes, "");
}

void prepare_parking(struct emitter *e)
{
    if (!e->plan->sites)
        return;
    e->parking.record =
        build_local(e, LLVMArrayType2(e->i64, sizeof(struct heddle_parking) / sizeof(uint64_t)));
    e->parking.has_parked = build_local(e, e->i32);
    e->parking.parked_lanes = build_local(e, e->lane_set);
    LLVMBuildStore(e->builder, const_i32(e, 0), e->parking.has_parked);
}

void begin_vector_with_sites(struct emitter *e, int phase, LLVMValueRef live_lanes, LLVMValueRef parked_lanes)
{
    e->parking.live_lanes = live_lanes;
    LLVMBuildStore(e->builder, parked_lanes, e->parking.parked_lanes);
    for_each_item (site, e->plan->sites) {
        if (site->phase != phase || !is_back_edge(site) || hmgeti(e->parking.turns, site->loop.number) >= 0)
            continue;
        LLVMValueRef turns = build_local(e, e->i32);
        LLVMBuildStore(e->builder,
                       e->is_resuming ? load_field_as(e, FIELD(head_start), e->i32) : const_i32(e, 0), turns);
        hmput(e->parking.turns, site->loop.number, ((struct turn_counter){turns, site->loop.outer}));
    }
}

void end_vector_with_sites(struct emitter *e)
{
    hmfree(e->parking.turns);
}

static LLVMValueRef build_is_out_of_turns(struct emitter *e, const struct site *site)
{
    for (int loop = site->loop.number; hmgeti(e->parking.turns, loop) >= 0;
         loop = hmget(e->parking.turns, loop).outer) {
        LLVMValueRef variable = hmget(e->parking.turns, loop).variable;
        LLVMBuildStore(e->builder, LLVMBuildAdd(e->builder, load_word(e, variable), const_i32(e, 1), ""),
                       variable);
    }
    LLVMValueRef turns = load_word(e, hmget(e->parking.turns, site->loop.number).variable);
    LLVMValueRef most = const_i32(e, site->loop.turns);
    if (site->loop.spins && site->loop.locks) {
        LLVMValueRef lanes = build_intrinsic(e, "llvm.ctpop", &e->lane_set, 1,
                                             &(LLVMValueRef){build_mask_bits(e, e->mask)}, 1);
        struct choice choice = begin_likely(
            e, LLVMBuildICmp(e->builder, LLVMIntNE, lanes, LLVMConstInt(e->lane_set, 1, false), ""));
        begin_unlikely(e, &choice, most);
        if (e->compilation->target->pause_intrinsic)
            build_intrinsic(e, e->compilation->target->pause_intrinsic, NULL, 0, NO_VALUES);
        most = end_choice(e, &choice, const_i32(e, LONE_LOCKING_TURNS));
    }
    return LLVMBuildICmp(e->builder, LLVMIntUGE, turns, most, "");
}

static LLVMValueRef build_lacks_lanes(struct emitter *e, LLVMValueRef mask)
{
    LLVMValueRef absent = LLVMBuildAnd(e->builder, e->parking.live_lanes,
                                       LLVMBuildNot(e->builder, build_mask_bits(e, e->mask), ""), "");
    bool is_uniform = is_uniform_value(e, mask);
    if (!is_uniform)
        absent = build_splat(e, absent, e->geometry->lanes);
    LLVMValueRef named = LLVMBuildTrunc(e->builder, is_uniform ? scalar_of(e, mask) : vector_of(e, mask),
                                        LLVMTypeOf(absent), "");
    LLVMValueRef lacks = LLVMBuildIsNotNull(e->builder, LLVMBuildAnd(e->builder, named, absent, ""), "");
    return is_uniform ? lacks : build_any(e, build_active_and(e, lacks));
}

static LLVMValueRef build_must_park(struct emitter *e, const struct site *site, LLVMValueRef marker)
{
    if (is_back_edge(site))
        return build_is_out_of_turns(e, site);
    if (is_convergence(site))
        return LLVMBuildIsNotNull(e->builder, load_parked_lanes(e), "");
    if (site->reason == HEDDLE_PARKED_AT_BARRIER)
        return LLVMConstAllOnes(e->i1);
    return build_lacks_lanes(e, LLVMGetOperand(marker, SITE_MASK));
}

static void store_operand(struct emitter *e, size_t offset, LLVMTypeRef type, LLVMValueRef operand)
{
    if (!LLVMIsUndef(operand))
        store_field(e, offset, LLVMBuildZExt(e->builder, vector_of(e, operand), wide_type(e, type), ""));
}

static void park_active_lanes(struct emitter *e, const struct site *site, LLVMValueRef marker)
{
    LLVMBuilderRef builder = e->builder;
    for (int i = 0; i < arrlen(site->slots); i++)
        store_slot(e, site->slots[i], LLVMGetOperand(marker, SITE_FIRST_SAVED + i));
    store_operand(e, FIELD(masks), e->i64, LLVMGetOperand(marker, SITE_MASK));
    store_operand(e, FIELD(values), e->i32, LLVMGetOperand(marker, SITE_VALUE));
    store_operand(e, FIELD(operands), e->i32, LLVMGetOperand(marker, SITE_OPERAND));
    LLVMValueRef lanes = build_mask_bits(e, e->mask);
    store_field(e, FIELD(lanes), LLVMBuildZExt(builder, lanes, e->i64, ""));
    store_field(e, FIELD(vector), e->vector_number);
    store_field(e, FIELD(phase), const_i32(e, site->phase));
    store_field(e, FIELD(awaited_sites), const_i64(e, (int64_t)site->awaited_sites));
    store_field(e, FIELD(site), const_i32(e, site->number));
    store_field(e, FIELD(site_id), const_i32(e, e->compilation->object.site_count + (site - e->plan->sites)));
    store_field(e, FIELD(reason), const_i32(e, site->reason));
    store_field(e, FIELD(width), const_i32(e, e->geometry->lanes));
    build_call_to(builder, primitive_name(PRIMITIVE_PARK), e->compilation->void_type, &e->parking.record, 1);
    LLVMBuildStore(builder, LLVMBuildOr(builder, load_parked_lanes(e), lanes, ""), e->parking.parked_lanes);
    LLVMBuildStore(builder, const_i32(e, 1), e->parking.has_parked);
}

static void emit_site(struct emitter *e, LLVMValueRef marker)
{
    const struct site *site = &e->plan->sites[LLVMConstIntGetZExtValue(LLVMGetOperand(marker, SITE_INDEX))];
    struct choice choice = begin_likely(e, LLVMBuildNot(e->builder, build_must_park(e, site, marker), ""));
    begin_unlikely(e, &choice, LLVMConstNull(e->i1));
    park_active_lanes(e, site, marker);
    define_uniform(e, marker, end_choice(e, &choice, LLVMConstAllOnes(e->i1)));
}

static void emit_loop_entry(struct emitter *e, LLVMValueRef marker)
{
    ptrdiff_t found = e->parking.turns ? hmgeti(e->parking.turns, wait_loop_of(marker).number) : -1;
    if (found >= 0)
        LLVMBuildStore(e->builder, const_i32(e, 0), e->parking.turns[found].value.variable);
    if (e->is_resuming)
        store_field(e, FIELD(has_moved), const_i32(e, 1));
}

static void define_resumed(struct emitter *e, LLVMValueRef call, size_t offset)
{
    LLVMValueRef words = load_field_as(e, offset, wide_type(e, LLVMTypeOf(call)));
    if (e->geometry->lanes == 1)
        define_uniform(e, call, build_member(e, words, 0));
    else
        define_vector(e, call, words);
}

bool emit_parking_marker(struct emitter *e, LLVMValueRef call)
{
    if (calls_prefix(call, SITE)) {
        emit_site(e, call);
    } else if (is_call_to(call, LOOP_ENTRY)) {
        emit_loop_entry(e, call);
    } else if (is_call_to(call, LOOP_TURN)) {
        /* Each turn of this loop passes a barrier, so it keeps only other blocks from running. */
        build_call_to(e->builder,
                      wait_loop_of(call).spins ? primitive_name(PRIMITIVE_YIELD)
                                               : primitive_name(PRIMITIVE_POLL),
                      e->compilation->void_type, NO_VALUES);
    } else if (is_call_to(call, RESUMED_SITE)) {
        define_resumed(e, call, FIELD(operands));
    } else if (is_call_to(call, RESUMED_RESULT)) {
        define_resumed(e, call, FIELD(masks));
    } else if (calls_prefix(call, LINEAR_GUESS)) {
        emit_linear_guess(e, call);
    } else {
        return false;
    }
    return true;
}

LLVMValueRef build_none_parked(struct emitter *e)
{
    return LLVMBuildIsNull(e->builder, load_word(e, e->parking.has_parked), "");
}

struct unparked build_unpark(struct emitter *e, LLVMBasicBlockRef none_left)
{
    LLVMBasicBlockRef some = new_block(e);
    LLVMBuildStore(e->builder, const_i32(e, 0), e->parking.has_parked);
    LLVMValueRef has_some =
        build_call_to(e->builder, primitive_name(PRIMITIVE_UNPARK), e->i32, &e->parking.record, 1);
    LLVMBuildCondBr(e->builder, LLVMBuildIsNull(e->builder, has_some, ""), none_left, some);
    LLVMPositionBuilderAtEnd(e->builder, some);
    return (struct unparked){.vector = load_field_as(e, FIELD(vector), e->i32),
                             .phase = load_field_as(e, FIELD(phase), e->i32),
                             .lanes = load_lane_bits(e, FIELD(lanes)),
                             .still_parked = load_lane_bits(e, FIELD(still_parked))};
}
