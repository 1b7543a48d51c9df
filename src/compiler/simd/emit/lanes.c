#include "compiler/simd/emit/lanes.h"

#include "compiler/simd/emit/vectors.h"

struct lanes lanes_of(struct emitter *e, LLVMValueRef value)
{
    ptrdiff_t found = hmgeti(e->values, value);
    if (found >= 0)
        return e->values[found].value;
    return (struct lanes){.shape = shape_of_constant(value), .type = LLVMTypeOf(value), .bases = {{value}}};
}

bool is_uniform_value(const struct emitter *e, LLVMValueRef value)
{
    return is_uniform(shape_of(e->analysis, value));
}

LLVMValueRef scalar_of(struct emitter *e, LLVMValueRef uniform_value)
{
    return lanes_of(e, uniform_value).bases[0][0];
}

void define_lanes(struct emitter *e, LLVMValueRef value, struct lanes lanes)
{
    hmput(e->values, value, lanes);
}

void define_vector(struct emitter *e, LLVMValueRef value, LLVMValueRef vector)
{
    define_lanes(e, value,
                 (struct lanes){.shape = VARYING_SHAPE, .type = LLVMTypeOf(value), .vector = vector});
}

void define_uniform(struct emitter *e, LLVMValueRef value, LLVMValueRef scalar)
{
    define_lanes(e, value,
                 (struct lanes){.shape = UNIFORM_SHAPE, .type = LLVMTypeOf(value), .bases = {{scalar}}});
}

unsigned base_count(const struct emitter *e, struct shape shape)
{
    return shape.per_segment ? e->geometry->segments : 1;
}

unsigned view_count(const struct lanes *lanes)
{
    return lanes->shape.stride && linear_bits(lanes->type) < 64 ? VIEW_COUNT : 1;
}

LLVMValueRef base_of(const struct lanes *lanes, enum view view, unsigned segment)
{
    return lanes->bases[view_count(lanes) > 1 ? view : 0][lanes->shape.per_segment ? segment : 0];
}

static LLVMValueRef build_segment(struct emitter *e, const struct lanes *lanes, unsigned segment)
{
    unsigned count = e->geometry->segment_lanes;
    LLVMValueRef base = base_of(lanes, VIEW_SIGNED, segment);
    if (lanes->shape.stride == 0)
        return build_splat(e, base, count);
    if (LLVMGetTypeKind(lanes->type) == LLVMPointerTypeKind)
        return LLVMBuildGEP2(e->builder, e->i8, base,
                             &(LLVMValueRef){const_steps(e->i64, count, 0, lanes->shape.stride)}, 1, "");
    return LLVMBuildAdd(e->builder, build_splat(e, LLVMBuildTrunc(e->builder, base, lanes->type, ""), count),
                        const_steps(lanes->type, count, 0, lanes->shape.stride), "");
}

LLVMValueRef build_from_bases(struct emitter *e, const struct lanes *lanes)
{
    if (!lanes->shape.per_segment && lanes->shape.stride == 0)
        return build_splat(e, lanes->bases[0][0], e->geometry->lanes);
    LLVMValueRef pieces[MAX_SEGMENTS];
    for (unsigned segment = 0; segment < e->geometry->segments; segment++)
        pieces[segment] = build_segment(e, lanes, segment);
    return build_concatenation(e, pieces, e->geometry->segments);
}

/* The vector of a guarded value is computed where it is used, which is mostly where the guard has failed. */
LLVMValueRef vector_of(struct emitter *e, LLVMValueRef value)
{
    struct lanes lanes = lanes_of(e, value);
    if (lanes.vector && (!lanes.vector_home || lanes.vector_home == LLVMGetInsertBlock(e->builder)))
        return lanes.vector;
    if (lanes.fallback)
        lanes.vector = build_blend(e, lanes.guard, build_from_bases(e, &lanes), lanes.fallback);
    else
        lanes.vector = lanes.shape.guarded ? e->widen(e, value) : build_from_bases(e, &lanes);
    lanes.vector_home = LLVMGetInsertBlock(e->builder);
    define_lanes(e, value, lanes);
    return lanes.vector;
}

void prepare_for_failed_guard(struct emitter *e, LLVMValueRef instruction)
{
    struct lanes lanes = lanes_of(e, instruction);
    lanes.guard = LLVMBuildFreeze(e->builder, lanes.guard, "");
    struct choice choice = begin_likely(e, lanes.guard);
    begin_unlikely(e, &choice, LLVMGetPoison(wide_type(e, lanes.type)));
    lanes.fallback = end_choice(e, &choice, e->widen(e, instruction));
    define_lanes(e, instruction, lanes);
}

struct part {
    LLVMValueRef *value;
    LLVMTypeRef type;
};

static unsigned list_parts(const struct emitter *e, struct lanes *lanes, struct part parts[MAX_PARTS])
{
    unsigned count = 0;
    if (lanes->shape.spread == SPREAD_VARYING || lanes->shape.guarded)
        parts[count++] = (struct part){&lanes->vector, wide_type(e, lanes->type)};
    if (lanes->shape.spread == SPREAD_VARYING)
        return count;
    if (lanes->shape.guarded)
        parts[count++] = (struct part){&lanes->guard, e->i1};
    bool is_widened = lanes->shape.stride && LLVMGetTypeKind(lanes->type) == LLVMIntegerTypeKind;
    for (unsigned view = 0; view < view_count(lanes); view++)
        for (unsigned segment = 0; segment < base_count(e, lanes->shape); segment++)
            parts[count++] = (struct part){&lanes->bases[view][segment], is_widened ? e->i64 : lanes->type};
    return count;
}

unsigned part_types(const struct emitter *e, struct shape shape, LLVMTypeRef type,
                    LLVMTypeRef types[MAX_PARTS])
{
    struct lanes lanes = {.shape = shape, .type = type};
    struct part parts[MAX_PARTS];
    unsigned count = list_parts(e, &lanes, parts);
    for (unsigned i = 0; i < count; i++)
        types[i] = parts[i].type;
    return count;
}

struct lanes_variable new_variable(struct emitter *e, struct shape shape, LLVMTypeRef type)
{
    struct lanes_variable variable = {.shape = shape, .type = type};
    LLVMTypeRef types[MAX_PARTS];
    for (unsigned i = 0, count = part_types(e, shape, type, types); i < count; i++)
        variable.parts[i] = build_local(e, types[i]);
    return variable;
}

struct lanes convert_lanes(struct emitter *e, LLVMValueRef value, struct shape shape)
{
    struct lanes from = lanes_of(e, value), to = {.shape = shape, .type = from.type};
    if (shape.spread == SPREAD_VARYING || shape.guarded)
        to.vector = vector_of(e, value);
    to.guard = from.shape.guarded ? from.guard : LLVMConstAllOnes(e->i1);
    for (unsigned view = 0; view < VIEW_COUNT; view++)
        for (unsigned segment = 0; segment < e->geometry->segments; segment++)
            to.bases[view][segment] = base_of(&from, view, segment);
    return to;
}

void store_lanes(struct emitter *e, const struct lanes_variable *variable, struct lanes lanes)
{
    struct part parts[MAX_PARTS];
    for (unsigned i = 0, count = list_parts(e, &lanes, parts); i < count; i++)
        LLVMBuildStore(e->builder, *parts[i].value, variable->parts[i]);
}

void store_variable(struct emitter *e, const struct lanes_variable *variable, LLVMValueRef value,
                    LLVMValueRef mask)
{
    if (LLVMIsUndef(value))
        return;
    struct lanes lanes = convert_lanes(e, value, variable->shape);
    if (mask)
        lanes.vector = build_blend(e, mask, lanes.vector, load_variable(e, variable).vector);
    store_lanes(e, variable, lanes);
}

struct lanes load_variable(struct emitter *e, const struct lanes_variable *variable)
{
    struct lanes lanes = {.shape = variable->shape, .type = variable->type};
    struct part parts[MAX_PARTS];
    for (unsigned i = 0, count = list_parts(e, &lanes, parts); i < count; i++)
        *parts[i].value = LLVMBuildLoad2(e->builder, parts[i].type, variable->parts[i], "");
    return lanes;
}

/* The thread's code may have an undefined value here and still use some bits of it, which poison would spoil.
 */
void forget_variable(struct emitter *e, const struct lanes_variable *variable)
{
    LLVMTypeRef types[MAX_PARTS];
    for (unsigned i = 0, count = part_types(e, variable->shape, variable->type, types); i < count; i++)
        LLVMBuildStore(e->builder, LLVMGetUndef(types[i]), variable->parts[i]);
}
