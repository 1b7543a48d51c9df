/* The bases and guards of linear values, by the rules of shape.h. */
#include "compiler/simd/emit/linear.h"

#include <string.h>

#include "compiler/simd/emit/lane_loop.h"
#include "compiler/simd/emit/lanes.h"
#include "compiler/simd/emit/vectors.h"
#include "compiler/support/expectations.h"

struct linear_step {
    struct emitter *e;
    LLVMValueRef instruction;
    struct derivation derivation;
    struct lanes *operands;
    LLVMValueRef *scalars; /* room for one value of each operand */
    struct lanes result;
};

static LLVMValueRef extend(struct emitter *e, LLVMValueRef value, enum view view)
{
    if (LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind)
        return value;
    return LLVMBuildIntCast2(e->builder, value, e->i64, view == VIEW_SIGNED, "");
}

static LLVMValueRef narrow(struct emitter *e, LLVMValueRef base, LLVMTypeRef type)
{
    return LLVMTypeOf(base) == type ? base : LLVMBuildTrunc(e->builder, base, type, "");
}

/* In the operand's own type. */
static LLVMValueRef value_in_lane(struct emitter *e, const struct lanes *lanes, unsigned segment,
                                  unsigned lane)
{
    LLVMValueRef base = base_of(lanes, VIEW_SIGNED, segment);
    if (lane && lanes->shape.stride)
        base = LLVMBuildAdd(e->builder, base, const_i64(e, lane * lanes->shape.stride), "");
    return narrow(e, base, lanes->type);
}

static void require(struct linear_step *step, LLVMValueRef condition)
{
    LLVMValueRef *guard = &step->result.guard;
    *guard = *guard ? LLVMBuildAnd(step->e->builder, *guard, condition, "") : condition;
}

static void require_no_wrap(struct linear_step *step, unsigned segment)
{
    struct emitter *e = step->e;
    const struct lanes *operand = &step->operands[step->derivation.operand];
    LLVMValueRef first = value_in_lane(e, operand, segment, 0);
    LLVMValueRef last = value_in_lane(e, operand, segment, e->geometry->segment_lanes - 1);
    bool rises = operand->shape.stride > 0;
    require(step, LLVMBuildICmp(e->builder, step->derivation.view == VIEW_SIGNED ? LLVMIntSLT : LLVMIntULT,
                                rises ? first : last, rises ? last : first, ""));
}

static void require_expected_factor(struct linear_step *step)
{
    unsigned factor = step->derivation.operand;
    require(step, LLVMBuildICmp(step->e->builder, LLVMIntEQ, base_of(&step->operands[factor], VIEW_SIGNED, 0),
                                expected_value(LLVMGetOperand(step->instruction, factor)), ""));
}

/* The lane may be inactive, so nothing that the thread's code promises about the operands holds. */
static LLVMValueRef evaluate_in_lane(struct linear_step *step, unsigned segment, unsigned lane)
{
    struct emitter *e = step->e;
    LLVMValueRef *scalars = step->scalars;
    for (int i = 0; i < arrlen(step->operands); i++)
        scalars[i] = value_in_lane(e, &step->operands[i], segment, lane);
    if (LLVMIsAICmpInst(step->instruction))
        return LLVMBuildICmp(e->builder, LLVMGetICmpPredicate(step->instruction), scalars[0], scalars[1], "");
    if (calls_prefix(step->instruction, "llvm.abs."))
        scalars[1] = LLVMConstNull(e->i1);
    if (callee_of(step->instruction))
        return build_call(e->builder, callee_of(step->instruction), scalars, 2);
    return LLVMBuildBinOp(e->builder, LLVMGetInstructionOpcode(step->instruction), scalars[0], scalars[1],
                          "");
}

static LLVMValueRef apply_to_ends(struct linear_step *step, unsigned segment)
{
    struct emitter *e = step->e;
    unsigned last_lane = e->geometry->segment_lanes - 1;
    LLVMValueRef first = evaluate_in_lane(step, segment, 0);
    if (step->derivation.checks_ends) {
        LLVMValueRef rise = LLVMBuildSub(e->builder, evaluate_in_lane(step, segment, last_lane), first, "");
        LLVMValueRef expected =
            LLVMConstInt(step->result.type, (uint64_t)(step->result.shape.stride * last_lane), true);
        require(step, LLVMBuildICmp(e->builder, LLVMIntEQ, rise, expected, ""));
    }
    return first;
}

static LLVMValueRef combine(struct linear_step *step, enum view view, unsigned segment)
{
    struct emitter *e = step->e;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(step->instruction);
    LLVMValueRef a = extend(e, base_of(&step->operands[0], view, segment), view);
    LLVMValueRef b = extend(e, base_of(&step->operands[1], view, segment), view);
    return LLVMBuildBinOp(e->builder, opcode == LLVMOr ? LLVMAdd : opcode, a, b, "");
}

static LLVMValueRef forward(struct linear_step *step, enum view view, unsigned segment)
{
    LLVMBuilderRef builder = step->e->builder;
    LLVMValueRef *bases = step->scalars;
    unsigned count = (unsigned)arrlen(step->operands);
    for (unsigned i = 0; i < count; i++)
        bases[i] = base_of(&step->operands[i], view, segment);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(step->instruction);
    switch (opcode) {
    case LLVMGetElementPtr:
        return LLVMBuildGEP2(builder, LLVMGetGEPSourceElementType(step->instruction), bases[0], bases + 1,
                             count - 1, "");
    case LLVMSelect:
        return LLVMBuildSelect(builder, bases[0], bases[1], bases[2], "");
    case LLVMTrunc:
        return bases[0];
    case LLVMFreeze:
        return LLVMBuildFreeze(builder, base_of(&step->operands[0], VIEW_SIGNED, segment), "");
    default:
        return LLVMBuildCast(builder, opcode, bases[0], step->result.type, "");
    }
}

/* The first operand's base in the view that the rule reads it in. The guard covers one that was not exact. */
static LLVMValueRef exact_base(struct linear_step *step, unsigned segment)
{
    const struct lanes *operand = &step->operands[0];
    enum view view = step->derivation.view;
    return operand->shape.exact[view] ? base_of(operand, view, segment)
                                      : extend(step->e, value_in_lane(step->e, operand, segment, 0), view);
}

static LLVMValueRef shift_base(struct linear_step *step, unsigned segment)
{
    /* The exact base of a narrow unsigned value is negative if its first lanes are inactive and have wrapped.
     */
    bool is_signed = step->derivation.view == VIEW_SIGNED || linear_bits(step->result.type) < 64;
    return LLVMBuildBinOp(step->e->builder, is_signed ? LLVMAShr : LLVMLShr, exact_base(step, segment),
                          extend(step->e, step->operands[1].bases[0][0], VIEW_UNSIGNED), "");
}

static LLVMValueRef repeat(struct linear_step *step, unsigned segment)
{
    for (int i = 0; i < arrlen(step->operands); i++)
        step->scalars[i] = base_of(&step->operands[i], VIEW_SIGNED, segment);
    return build_copy(step->e, step->instruction, step->scalars);
}

/* In 64 bits or in the result's own type. */
static LLVMValueRef apply_rule(struct linear_step *step, enum view view, unsigned segment)
{
    switch (step->derivation.rule) {
    case RULE_COMBINE:
        return combine(step, view, segment);
    case RULE_FORWARD:
        return forward(step, view, segment);
    case RULE_EXTEND:
        return exact_base(step, segment);
    case RULE_SHIFT:
        return shift_base(step, segment);
    case RULE_ENDS:
        return apply_to_ends(step, segment);
    default:
        return repeat(step, segment);
    }
}

static void emit_segment(struct linear_step *step, unsigned segment)
{
    struct emitter *e = step->e;
    struct lanes *result = &step->result;
    if (step->derivation.checks_wrap)
        require_no_wrap(step, segment);
    LLVMValueRef base = NULL;
    for (unsigned view = 0; view < view_count(result); view++) {
        if (!base || step->derivation.rule != RULE_ENDS)
            base = apply_rule(step, view, segment);
        if (result->shape.stride == 0 || step->derivation.renews_bases)
            base = narrow(e, base, result->type);
        result->bases[view][segment] = result->shape.stride ? extend(e, base, view) : base;
    }
}

static LLVMValueRef build_guard_of(struct emitter *e, const struct lanes *lanes)
{
    return lanes->shape.guarded ? lanes->guard : LLVMConstAllOnes(e->i1);
}

static void emit_one_side(struct emitter *e, LLVMValueRef selection, struct derivation derivation)
{
    LLVMBuilderRef builder = e->builder;
    LLVMValueRef condition = vector_of(e, LLVMGetOperand(selection, 0));
    LLVMValueRef some_yes = build_any(e, build_active_and(e, condition));
    LLVMValueRef some_no = build_any(e, build_active_and(e, LLVMBuildNot(builder, condition, "")));
    struct lanes yes = lanes_of(e, LLVMGetOperand(selection, derivation.operand ? derivation.operand : 1));
    struct lanes no = lanes_of(e, LLVMGetOperand(selection, derivation.operand ? derivation.operand : 2));
    LLVMValueRef strays = derivation.operand == 0   ? LLVMBuildAnd(builder, some_yes, some_no, "")
                          : derivation.operand == 1 ? some_no
                                                    : some_yes;
    struct lanes result = {.shape = derivation.shape, .type = LLVMTypeOf(selection)};
    result.guard = LLVMBuildSelect(
        builder, strays, LLVMConstNull(e->i1),
        LLVMBuildSelect(builder, some_yes, build_guard_of(e, &yes), build_guard_of(e, &no), ""), "");
    for (unsigned view = 0; view < view_count(&result); view++)
        for (unsigned segment = 0; segment < base_count(e, result.shape); segment++)
            result.bases[view][segment] = LLVMBuildSelect(builder, some_yes, base_of(&yes, view, segment),
                                                          base_of(&no, view, segment), "");
    define_lanes(e, selection, result);
}

void emit_linear(struct emitter *e, LLVMValueRef instruction)
{
    if (derivation_of(e->analysis, instruction).rule == RULE_SIDE) {
        emit_one_side(e, instruction, derivation_of(e->analysis, instruction));
        return;
    }
    struct linear_step step = {
        .e = e, .instruction = instruction, .derivation = derivation_of(e->analysis, instruction)};
    step.result = (struct lanes){.shape = step.derivation.shape, .type = LLVMTypeOf(instruction)};
    step.operands = zeroed_array(LLVMGetNumOperands(instruction), sizeof *step.operands);
    step.scalars = zeroed_array(LLVMGetNumOperands(instruction), sizeof *step.scalars);
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        struct lanes operand = step.operands[i] = lanes_of(e, LLVMGetOperand(instruction, i));
        if (operand.shape.guarded)
            require(&step, operand.guard);
    }
    if (step.derivation.checks_factor)
        require_expected_factor(&step);
    for (unsigned segment = 0; segment < base_count(e, step.result.shape); segment++)
        emit_segment(&step, segment);
    define_lanes(e, instruction, step.result);
    if (step.result.shape.guarded && is_division(instruction))
        prepare_for_failed_guard(e, instruction);
    arrfree(step.operands);
    arrfree(step.scalars);
}
