#include "compiler/simd/emit/markers.h"

#include "compiler/simd/emit/lanes.h"
#include "compiler/simd/emit/slots.h"
#include "compiler/simd/emit/vectors.h"

ptrdiff_t phase_count(const struct emitter *e)
{
    return arrlen(e->plan->phases.functions);
}

LLVMValueRef waiting_lanes(struct emitter *e, int phase, bool in_next_round)
{
    const struct driver *driver = e->driver;
    LLVMValueRef index = e->vector_number;
    if (e->plan->divergence == BARRIERS_DIVERGENT) {
        LLVMValueRef bank = LLVMBuildXor(e->builder, LLVMBuildLoad2(e->builder, e->i32, driver->bank, ""),
                                         const_i32(e, in_next_round), "");
        LLVMValueRef table = LLVMBuildAdd(e->builder, bank, const_i32(e, 2 * (int64_t)phase), "");
        index = LLVMBuildAdd(
            e->builder, LLVMBuildMul(e->builder, table, const_i32(e, e->geometry->vectors), ""), index, "");
    }
    return frame_element(e, driver->tables, e->lane_set, index);
}

bool tracks_live_lanes(const struct emitter *e)
{
    return e->plan->divergence == BARRIERS_DIVERGENT && e->plan->sites;
}

static void add_waiting_lanes(struct emitter *e, int phase)
{
    LLVMValueRef word = waiting_lanes(e, phase, true);
    LLVMValueRef earlier = LLVMBuildLoad2(e->builder, e->lane_set, word, "");
    LLVMBuildStore(e->builder, LLVMBuildOr(e->builder, earlier, build_mask_bits(e, e->mask), ""), word);
}

static void emit_wait(struct emitter *e, int phase)
{
    LLVMBuildStore(e->builder, const_i32(e, phase), e->driver->next_phase);
    if (e->plan->divergence != BARRIERS_UNIFORM)
        add_waiting_lanes(e, phase);
    if (tracks_live_lanes(e))
        add_waiting_lanes(e, ANY_PHASE);
}

bool emit_marker(struct emitter *e, LLVMValueRef call)
{
    if (slot_loaded_by(call) >= 0)
        define_lanes(e, call, load_slot(e, slot_loaded_by(call)));
    else if (slot_stored_by(call) >= 0)
        store_slot(e, slot_stored_by(call), value_stored_in_slot(call));
    else if (phase_awaited_by(call) >= 0)
        emit_wait(e, phase_awaited_by(call));
    else
        return false;
    return true;
}
