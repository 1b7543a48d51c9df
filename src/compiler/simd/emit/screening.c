#include "compiler/simd/emit/screening.h"

#include "compiler/check/screening.h"
#include "compiler/simd/emit/lane_loop.h"
#include "compiler/simd/emit/lanes.h"
#include "compiler/simd/emit/vectors.h"

static LLVMValueRef build_address_bits(struct emitter *e, LLVMValueRef address)
{
    return LLVMBuildPtrToInt(e->builder, vector_of(e, address), wide_type(e, e->i64), "");
}

/* Where the addresses lie on a line, its ends stand for them all. */
static LLVMValueRef build_all_clear(struct emitter *e, LLVMValueRef call)
{
    LLVMBuilderRef builder = e->builder;
    LLVMValueRef address = LLVMGetOperand(call, SCREEN_ADDRESS);
    struct lanes lanes = lanes_of(e, address);
    if (lanes.shape.spread != SPREAD_LINEAR || (!mask_is_full(e) && !is_uniform(lanes.shape)) ||
        lanes.shape.guarded) {
        LLVMValueRef is_clear = build_is_clear(builder, call, build_address_bits(e, address));
        return LLVMBuildNot(builder, build_any(e, build_active_and(e, LLVMBuildNot(builder, is_clear, ""))),
                            "");
    }
    LLVMValueRef all = LLVMConstAllOnes(e->i1),
                 span = const_i64(e, lanes.shape.stride * (e->geometry->segment_lanes - 1));
    for (unsigned segment = 0; segment < base_count(e, lanes.shape); segment++) {
        LLVMValueRef first = LLVMBuildPtrToInt(builder, base_of(&lanes, VIEW_SIGNED, segment), e->i64, "");
        all = LLVMBuildAnd(builder, all, build_is_clear(builder, call, first), "");
        all = LLVMBuildAnd(builder, all,
                           build_is_clear(builder, call, LLVMBuildAdd(builder, first, span, "")), "");
    }
    return all;
}

static LLVMValueRef build_lane_set(struct emitter *e)
{
    return LLVMBuildZExtOrBitCast(e->builder, build_mask_bits(e, e->mask), e->i64, "");
}

static void call_for_access(struct emitter *e, LLVMValueRef call)
{
    LLVMValueRef value = LLVMGetOperand(call, SCREEN_VALUE);
    bool has_value = is_uniform_value(e, value);
    uint64_t site = LLVMConstIntGetZExtValue(LLVMGetOperand(call, SCREEN_WHAT));
    LLVMValueRef threads = vector_of(e, LLVMGetOperand(call, SCREEN_THREAD)),
                 addresses = build_address_bits(e, LLVMGetOperand(call, SCREEN_ADDRESS));
    build_screen_call(e->builder, offsetof(struct heddle_screen, access), e->compilation->void_type,
                      VALUES(const_i64(e, (int64_t)(has_value ? site : site & ~HEDDLE_HAS_VALUE)),
                             build_lane_set(e), build_in_scratch(e, threads), build_in_scratch(e, addresses),
                             scalar_of(e, LLVMGetOperand(call, SCREEN_BYTES)),
                             has_value ? scalar_of(e, value) : const_i64(e, 0)));
}

static void emit_screened_access(struct emitter *e, LLVMValueRef call)
{
    if (!has_clear_range(call)) {
        call_for_access(e, call);
        return;
    }
    struct choice choice = begin_likely(e, LLVMBuildFreeze(e->builder, build_all_clear(e, call), ""));
    begin_unlikely(e, &choice, NULL);
    call_for_access(e, call);
    end_choice(e, &choice, NULL);
}

/* Of the active lanes. */
static LLVMValueRef build_union(struct emitter *e, LLVMValueRef value)
{
    LLVMValueRef vector = vector_of(e, value);
    LLVMTypeRef type = LLVMTypeOf(vector);
    return build_intrinsic(e, "llvm.vector.reduce.or", &type, 1,
                           VALUES(build_blend(e, e->mask, vector, LLVMConstNull(type))));
}

static bool emit_event(struct emitter *e, LLVMValueRef call)
{
    LLVMValueRef event = LLVMGetOperand(call, SCREEN_WHAT), number = LLVMGetOperand(call, SCREEN_NUMBER);
    bool is_uniform = is_uniform_value(e, number);
    if (!is_uniform_value(e, event) || !(is_uniform || event == const_i64(e, HEDDLE_WARP_HAS_MET)))
        return false;
    event = is_uniform ? scalar_of(e, event) : const_i64(e, HEDDLE_LANES_HAVE_MET);
    number = is_uniform ? scalar_of(e, number) : build_union(e, number);
    LLVMValueRef threads = vector_of(e, LLVMGetOperand(call, SCREEN_THREAD));
    build_screen_call(e->builder, offsetof(struct heddle_screen, event), e->compilation->void_type,
                      VALUES(event, build_lane_set(e), build_in_scratch(e, threads), number));
    return true;
}

bool emit_screening(struct emitter *e, LLVMValueRef call)
{
    if (e->geometry->lanes == 1)
        return false;
    if (is_call_to(call, SCREEN_ACCESS) && is_uniform_value(e, LLVMGetOperand(call, SCREEN_BYTES))) {
        emit_screened_access(e, call);
        return true;
    }
    return is_call_to(call, SCREEN_EVENT) && emit_event(e, call);
}
