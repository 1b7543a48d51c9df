/* Slots: where values wait while their lanes are at a barrier or parked. */
#include "compiler/simd/emit/slots.h"

#include "compiler/simd/emit/lanes.h"
#include "compiler/simd/emit/reshape.h"
#include "compiler/simd/emit/vectors.h"

struct slot {
    /* A value that all threads agree on is kept once. Vectors that have yet to run still need the old one. */
    bool is_common;
    struct lanes_variable current, next;
    /* Any other has, for each of its parts, an array in the frame with an element for each vector. */
    uint64_t offsets[MAX_PARTS];
};

LLVMValueRef frame_element(struct emitter *e, uint64_t offset, LLVMTypeRef type, LLVMValueRef index)
{
    return LLVMBuildInBoundsGEP2(e->builder, type, build_frame_address(e->builder, offset), &index, 1, "");
}

static struct slot place_slot(struct emitter *e, int number)
{
    const struct plan *plan = e->plan;
    LLVMTypeRef type = plan->phases.slot_types[number], types[MAX_PARTS];
    struct shape shape = plan->vector_shapes[number];
    struct slot slot = {.is_common = is_uniform(plan->region_shapes[number]) && is_uniform(shape)};
    if (slot.is_common) {
        slot.current = new_variable(e, shape, type);
        slot.next = new_variable(e, shape, type);
        return slot;
    }
    LLVMTargetDataRef layout = e->compilation->layout;
    for (unsigned i = 0, count = part_types(e, shape, type, types); i < count; i++)
        slot.offsets[i] =
            frame_reserve(e->frame, LLVMABISizeOfType(layout, types[i]) * plan->geometry.vectors,
                          LLVMABIAlignmentOfType(layout, types[i]));
    return slot;
}

void place_slots(struct emitter *e)
{
    for (int slot = 0; slot < arrlen(e->plan->phases.slot_types); slot++)
        arrput(e->slots, place_slot(e, slot));
}

void free_slots(struct emitter *e)
{
    arrfree(e->slots);
}

static struct lanes_variable slot_variable(struct emitter *e, int number, bool for_storing)
{
    const struct slot *slot = &e->slots[number];
    if (slot->is_common)
        return for_storing ? slot->next : slot->current;
    struct lanes_variable variable = {.shape = e->plan->vector_shapes[number],
                                      .type = e->plan->phases.slot_types[number]};
    LLVMTypeRef types[MAX_PARTS];
    for (unsigned i = 0, count = part_types(e, variable.shape, variable.type, types); i < count; i++)
        variable.parts[i] = frame_element(e, slot->offsets[i], types[i], e->vector_number);
    return variable;
}

struct lanes load_slot(struct emitter *e, int number)
{
    struct lanes_variable variable = slot_variable(e, number, false);
    return load_variable(e, &variable);
}

/* The plan has proved that all lanes agree with the slot's shape, whenever they come. But the bases of a
 * segment with no active lane are worthless, and a guard speaks only for the lanes that it was tested on. */
static void keep_other_lanes(struct emitter *e, struct lanes *lanes, const struct lanes_variable *variable)
{
    struct lanes old = load_variable(e, variable);
    if (lanes->vector) {
        lanes->vector = build_blend(e, e->mask, lanes->vector, old.vector);
        lanes->guard = LLVMConstNull(e->i1);
        return;
    }
    unsigned length = e->geometry->segment_lanes;
    for (unsigned segment = 0; lanes->shape.per_segment && segment < e->geometry->segments; segment++) {
        LLVMValueRef is_active = build_any(e, build_slice(e, e->mask, (int)(segment * length), 1, length));
        for (unsigned view = 0; view < view_count(lanes); view++)
            lanes->bases[view][segment] = LLVMBuildSelect(e->builder, is_active, lanes->bases[view][segment],
                                                          old.bases[view][segment], "");
    }
}

void store_slot(struct emitter *e, int number, LLVMValueRef value)
{
    if (LLVMIsUndef(value))
        return;
    struct lanes_variable variable = slot_variable(e, number, true);
    struct shape shape = variable.shape;
    /* Where lanes may be parked, more may diverge in the vector code than does in the program. */
    bool is_covered = same_shapes(join_shapes(shape, shape_of(e->analysis, value)), shape);
    struct lanes lanes = is_covered ? convert_lanes(e, value, shape) : lanes_from_vector(e, value, shape);
    bool keeps_other_lanes =
        e->plan->divergence == BARRIERS_DIVERGENT || e->is_resuming || number >= e->plan->barrier_slots;
    if (keeps_other_lanes && e->geometry->lanes > 1)
        keep_other_lanes(e, &lanes, &variable);
    store_lanes(e, &variable, lanes);
}

void advance_common_slots(struct emitter *e)
{
    for_each_item (slot, e->slots)
        if (slot->is_common)
            LLVMBuildStore(e->builder, load_variable(e, &slot->next).bases[0][0], slot->current.parts[0]);
}
