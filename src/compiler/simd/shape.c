#include "compiler/simd/shape.h"

#include <stdlib.h>
#include <sys/param.h>

#include "compiler/simd/primitives.h"
#include "compiler/support/expectations.h"

/* Small enough that no product of a stride and a lane number overflows. */
#define MAX_STRIDE (INT64_C(1) << 48)

struct question {
    LLVMValueRef instruction;
    LLVMOpcode opcode;
    const struct shape *operands;
    unsigned bits; /* of the first operand */
    int64_t last_lane;
    bool has_constant; /* as the second operand */
    int64_t constant;
};

static const struct derivation varying = {.shape.spread = SPREAD_VARYING};

unsigned linear_bits(LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) == LLVMPointerTypeKind)
        return 64;
    unsigned bits = LLVMGetTypeKind(type) == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 0;
    return bits > 1 && bits <= 64 ? bits : 0;
}

static unsigned trailing_zeros(uint64_t value)
{
    return value ? (unsigned)__builtin_ctzll(value) : 64;
}

struct shape shape_of_constant(LLVMValueRef value)
{
    struct shape shape = UNIFORM_SHAPE;
    unsigned bits = linear_bits(LLVMTypeOf(value));
    if (bits && LLVMIsAConstantInt(value))
        shape.zeros = MIN(bits, trailing_zeros(LLVMConstIntGetZExtValue(value)));
    return shape;
}

struct shape join_shapes(struct shape a, struct shape b)
{
    if (a.spread == SPREAD_UNKNOWN || b.spread == SPREAD_UNKNOWN)
        return a.spread == SPREAD_UNKNOWN ? b : a;
    if (a.spread == SPREAD_VARYING || b.spread == SPREAD_VARYING || a.stride != b.stride)
        return VARYING_SHAPE;
    a.zeros = MIN(a.zeros, b.zeros);
    a.per_segment |= b.per_segment;
    a.guarded |= b.guarded;
    for (int view = 0; view < VIEW_COUNT; view++)
        a.exact[view] &= b.exact[view];
    return a;
}

bool same_shapes(struct shape a, struct shape b)
{
    return a.spread == b.spread && a.stride == b.stride && a.zeros == b.zeros &&
           a.per_segment == b.per_segment && a.guarded == b.guarded &&
           a.exact[VIEW_SIGNED] == b.exact[VIEW_SIGNED] && a.exact[VIEW_UNSIGNED] == b.exact[VIEW_UNSIGNED];
}

static uint64_t span_of(const struct question *question, struct shape shape)
{
    return (uint64_t)(llabs(shape.stride) * question->last_lane);
}

/* Whether a segment's values differ in no bit from `bit` upwards. */
static bool is_aligned(const struct question *question, struct shape shape, unsigned bit)
{
    return shape.stride > 0 && span_of(question, shape) >> MIN(MIN(shape.zeros, bit), 63) == 0;
}

static bool is_exact(struct shape shape, enum view view)
{
    return shape.stride == 0 || shape.exact[view];
}

static struct derivation linear(enum rule rule, int64_t stride, unsigned zeros)
{
    return (struct derivation){.rule = rule,
                               .shape = {.spread = SPREAD_LINEAR, .stride = stride, .zeros = zeros}};
}

static unsigned zeros_of_result(const struct question *question)
{
    const struct shape *operands = question->operands;
    unsigned shift = question->has_constant ? (unsigned)question->constant % 64 : 0;
    switch (question->opcode) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMOr:
    case LLVMXor:
        return MIN(operands[0].zeros, operands[1].zeros);
    case LLVMAnd:
        return MAX(operands[0].zeros, operands[1].zeros);
    case LLVMMul:
        return operands[0].zeros + operands[1].zeros;
    case LLVMShl:
        return operands[0].zeros + shift;
    case LLVMLShr:
    case LLVMAShr:
        return question->has_constant && operands[0].zeros > shift ? operands[0].zeros - shift : 0;
    case LLVMSExt:
    case LLVMZExt:
    case LLVMTrunc:
        return operands[0].zeros;
    case LLVMSelect:
        return MIN(operands[1].zeros, operands[2].zeros);
    default:
        return 0;
    }
}

static struct derivation derive_expected_product(const struct question *question)
{
    unsigned factor = question->operands[0].stride ? 1 : 0;
    LLVMValueRef expected = expected_value(LLVMGetOperand(question->instruction, factor));
    int64_t stride;
    if (!expected || !is_uniform(question->operands[factor]) ||
        __builtin_mul_overflow(question->operands[1 - factor].stride, LLVMConstIntGetSExtValue(expected),
                               &stride) ||
        !stride)
        return varying;
    struct derivation result = linear(RULE_COMBINE, stride, zeros_of_result(question));
    result.checks_factor = true;
    result.operand = factor;
    return result;
}

static struct derivation derive_combination(const struct question *question)
{
    struct shape a = question->operands[0], b = question->operands[1];
    LLVMOpcode opcode = question->opcode;
    int64_t stride = opcode == LLVMSub ? a.stride - b.stride : a.stride + b.stride;
    if (opcode == LLVMOr && !LLVMGetIsDisjoint(question->instruction))
        return varying;
    if (opcode == LLVMMul && !question->has_constant)
        return derive_expected_product(question);
    if (opcode == LLVMMul || opcode == LLVMShl) {
        if (!question->has_constant ||
            (opcode == LLVMShl && (uint64_t)question->constant >= question->bits - 1))
            return varying;
        int64_t factor = opcode == LLVMShl ? INT64_C(1) << question->constant : question->constant;
        if (__builtin_mul_overflow(a.stride, factor, &stride))
            return varying;
    }
    struct derivation result = linear(RULE_COMBINE, stride, zeros_of_result(question));
    bool stays_signed = opcode == LLVMOr || LLVMGetNSW(question->instruction);
    bool stays_unsigned = opcode == LLVMOr || (LLVMGetNUW(question->instruction) &&
                                               (opcode != LLVMMul || question->constant >= 0));
    result.shape.exact[VIEW_SIGNED] = stays_signed && is_exact(a, VIEW_SIGNED) && is_exact(b, VIEW_SIGNED);
    result.shape.exact[VIEW_UNSIGNED] =
        stays_unsigned && is_exact(a, VIEW_UNSIGNED) && is_exact(b, VIEW_UNSIGNED);
    return result;
}

static struct derivation derive_address(const struct question *question, LLVMTargetDataRef layout)
{
    LLVMTypeRef type = LLVMGetGEPSourceElementType(question->instruction);
    int64_t stride = question->operands[0].stride;
    for (int i = 1; i < LLVMGetNumOperands(question->instruction); i++) {
        LLVMValueRef index = LLVMGetOperand(question->instruction, i);
        if (i > 1)
            type = LLVMGetTypeKind(type) == LLVMStructTypeKind
                       ? LLVMStructGetTypeAtIndex(type, (unsigned)LLVMConstIntGetZExtValue(index))
                       : LLVMGetElementType(type);
        int64_t step;
        if (__builtin_mul_overflow(question->operands[i].stride, LLVMABISizeOfType(layout, type), &step) ||
            __builtin_add_overflow(stride, step, &stride) || (step && linear_bits(LLVMTypeOf(index)) != 64))
            return varying;
    }
    return linear(RULE_FORWARD, stride, 0);
}

static struct derivation derive_selection(const struct question *question)
{
    if (question->operands[0].guarded)
        return varying;
    struct shape shape = join_shapes(question->operands[1], question->operands[2]);
    return shape.spread == SPREAD_LINEAR ? (struct derivation){.rule = RULE_FORWARD, .shape = shape}
                                         : varying;
}

static struct derivation derive_extension(const struct question *question)
{
    struct shape a = question->operands[0];
    bool non_negative = question->opcode == LLVMZExt && LLVMGetNNeg(question->instruction);
    struct derivation result = linear(RULE_EXTEND, a.stride, a.zeros);
    result.view = question->opcode == LLVMSExt || (non_negative && !a.exact[VIEW_UNSIGNED]) ? VIEW_SIGNED
                                                                                            : VIEW_UNSIGNED;
    result.checks_wrap = !a.exact[result.view];
    result.shape.exact[VIEW_SIGNED] = true;
    result.shape.exact[VIEW_UNSIGNED] = question->opcode == LLVMZExt;
    return result;
}

/* For a function that is linear or constant piece by piece, if a segment lies within one piece. */
static struct derivation piecewise(const struct question *question, enum view view, bool keeps_stride,
                                   bool certain)
{
    struct shape a = question->operands[0];
    struct derivation result =
        linear(RULE_ENDS, keeps_stride ? a.stride : 0, certain ? zeros_of_result(question) : 0);
    result.view = view;
    result.checks_ends = !certain;
    result.checks_wrap = !certain && !is_aligned(question, a, 64);
    result.shape.exact[view] = true;
    return result;
}

static bool pieces_are_long(const struct question *question, uint64_t length)
{
    return length / 2 > span_of(question, question->operands[0]);
}

static struct derivation derive_right_shift(const struct question *question)
{
    struct shape a = question->operands[0];
    if (!question->has_constant || (uint64_t)question->constant >= question->bits)
        return varying;
    unsigned shift = (unsigned)question->constant;
    enum view view = question->opcode == LLVMAShr ? VIEW_SIGNED : VIEW_UNSIGNED;
    if (trailing_zeros((uint64_t)a.stride) >= shift) {
        struct derivation result = linear(RULE_SHIFT, a.stride >> shift, zeros_of_result(question));
        result.view = view;
        result.checks_wrap = !a.exact[view] && !is_aligned(question, a, 64);
        result.shape.exact[VIEW_SIGNED] = view == VIEW_SIGNED || shift > 0;
        result.shape.exact[VIEW_UNSIGNED] = view == VIEW_UNSIGNED;
        return result;
    }
    bool certain = is_aligned(question, a, shift);
    return certain || pieces_are_long(question, UINT64_C(1) << shift)
               ? piecewise(question, view, false, certain)
               : varying;
}

/* An `and` or `xor`, as in a butterfly, keeps an aligned segment in order if it leaves the low bits alone.
 * Just then do the segment's ends stay as far apart as they were. */
static struct derivation derive_bitwise(const struct question *question)
{
    int moving = question->operands[0].stride != 0 ? 0 : 1;
    struct shape a = question->operands[moving];
    if (a.stride != 1 || !is_flat(question->operands[1 - moving]) || !is_aligned(question, a, 64))
        return varying;
    if (question->has_constant && question->constant & question->last_lane)
        return varying;
    struct derivation result = linear(RULE_ENDS, 1, (unsigned)__builtin_ctzll(question->last_lane + 1));
    result.checks_ends = !question->has_constant;
    return result;
}

static struct derivation derive_complement(const struct question *question)
{
    if (!question->has_constant || question->constant != -1)
        return derive_bitwise(question);
    struct derivation result = linear(RULE_COMBINE, -question->operands[0].stride, 0);
    result.shape.exact[VIEW_SIGNED] = question->operands[0].exact[VIEW_SIGNED];
    return result;
}

static struct derivation derive_masking(const struct question *question)
{
    struct shape a = question->operands[0];
    if (!is_flat(question->operands[1]))
        return derive_bitwise(question);
    if (is_aligned(question, a, question->operands[1].zeros))
        return piecewise(question, VIEW_UNSIGNED, false, true);
    if (!question->has_constant)
        return derive_bitwise(question);
    uint64_t mask = (uint64_t)question->constant;
    if (is_aligned(question, a, trailing_zeros(~mask)))
        return piecewise(question, VIEW_UNSIGNED, true, true);
    if (powerof2(-mask) && pieces_are_long(question, -mask))
        return piecewise(question, VIEW_UNSIGNED, false, false);
    if (!powerof2(mask + 1) || !pieces_are_long(question, mask + 1))
        return varying;
    struct derivation result = piecewise(question, VIEW_UNSIGNED, true, false);
    result.shape.exact[VIEW_SIGNED] = true;
    return result;
}

static struct derivation derive_division(const struct question *question)
{
    enum view view =
        question->opcode == LLVMSDiv || question->opcode == LLVMSRem ? VIEW_SIGNED : VIEW_UNSIGNED;
    bool is_remainder = question->opcode == LLVMSRem || question->opcode == LLVMURem;
    bool aligned = is_aligned(question, question->operands[0], question->operands[1].zeros);
    if (question->has_constant && !aligned && !pieces_are_long(question, (uint64_t)question->constant))
        return varying;
    /* Signed quotients change just after a negative multiple of the divisor, and not at it. */
    return piecewise(question, view, is_remainder, aligned && view == VIEW_UNSIGNED);
}

/* A whole segment lies on one side of a bound that is aligned as it is. */
static struct derivation derive_comparison(const struct question *question)
{
    int moving = question->operands[0].stride != 0 ? 0 : 1;
    struct shape bound = question->operands[1 - moving];
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(question->instruction);
    if (!is_flat(bound) || predicate == LLVMIntEQ || predicate == LLVMIntNE)
        return varying;
    bool splits_below_second = predicate == LLVMIntULT || predicate == LLVMIntSLT ||
                               predicate == LLVMIntUGE || predicate == LLVMIntSGE;
    unsigned zeros = bound.zeros;
    if (splits_below_second != (moving == 0))
        zeros = question->has_constant ? trailing_zeros((uint64_t)question->constant + 1) : 0;
    return is_aligned(question, question->operands[moving], zeros) ? linear(RULE_ENDS, 0, 0) : varying;
}

/* A clamp or a mirror leaves most segments alone. */
static struct derivation derive_call(const struct question *question)
{
    const char *name = name_of(callee_of(question->instruction));
    if (starts_with(name, "llvm.abs."))
        return piecewise(question, VIEW_SIGNED, true, false);
    bool is_signed = starts_with(name, "llvm.smin.") || starts_with(name, "llvm.smax.");
    unsigned moving = question->operands[0].stride ? 0 : 1;
    if (!(is_signed || starts_with(name, "llvm.umin.") || starts_with(name, "llvm.umax.")) ||
        !is_flat(question->operands[1 - moving]))
        return varying;
    struct question ordered = *question;
    ordered.operands = (struct shape[]){question->operands[moving], question->operands[1 - moving]};
    struct derivation result = piecewise(&ordered, is_signed ? VIEW_SIGNED : VIEW_UNSIGNED, true, false);
    result.operand = moving;
    return result;
}

static struct derivation derive_with_stride(const struct question *question, LLVMTargetDataRef layout)
{
    unsigned result_bits = linear_bits(LLVMTypeOf(question->instruction));
    switch (question->opcode) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMOr:
    case LLVMMul:
    case LLVMShl:
        return derive_combination(question);
    case LLVMXor:
        return derive_complement(question);
    case LLVMGetElementPtr:
        return derive_address(question, layout);
    case LLVMSelect:
        return derive_selection(question);
    case LLVMPtrToInt:
    case LLVMIntToPtr:
    case LLVMAddrSpaceCast:
        return question->bits == result_bits ? linear(RULE_FORWARD, question->operands[0].stride, 0)
                                             : varying;
    case LLVMTrunc:
    case LLVMFreeze:
        return linear(RULE_FORWARD, question->operands[0].stride, question->operands[0].zeros);
    case LLVMSExt:
    case LLVMZExt:
        return derive_extension(question);
    case LLVMLShr:
    case LLVMAShr:
        return derive_right_shift(question);
    case LLVMAnd:
        return derive_masking(question);
    case LLVMICmp:
        return derive_comparison(question);
    case LLVMCall:
        return derive_call(question);
    default:
        return is_division(question->instruction) ? derive_division(question) : varying;
    }
}

static struct derivation check_result(const struct question *question, struct derivation result)
{
    struct shape *shape = &result.shape;
    unsigned bits = linear_bits(LLVMTypeOf(question->instruction));
    shape->zeros = MIN(shape->zeros, bits);
    if ((shape->guarded || shape->stride) && !bits)
        return varying;
    if (shape->stride > MAX_STRIDE || shape->stride < -MAX_STRIDE ||
        (shape->stride && span_of(question, *shape) >> (bits - 1)))
        return varying;
    bool is_narrow = shape->stride && bits < 64;
    result.renews_bases = is_narrow && is_aligned(question, *shape, 64) &&
                          !(shape->exact[VIEW_SIGNED] && shape->exact[VIEW_UNSIGNED]);
    for (int view = 0; view < VIEW_COUNT; view++)
        shape->exact[view] = is_narrow && (shape->exact[view] || result.renews_bases);
    return result;
}

struct derivation derive_shape(LLVMValueRef instruction, const struct shape *operands, unsigned segment_lanes,
                               LLVMTargetDataRef layout)
{
    int count = LLVMGetNumOperands(instruction);
    bool has_stride = false, per_segment = false, guarded = false;
    for (int i = 0; i < count; i++) {
        if (operands[i].spread != SPREAD_LINEAR)
            return varying;
        has_stride |= operands[i].stride != 0;
        per_segment |= operands[i].per_segment;
        guarded |= operands[i].guarded;
    }
    /* Only a divisor that an active lane has is known to be safe. */
    if (is_division(instruction) && !is_uniform(operands[1]))
        return varying;
    LLVMValueRef second = count > 1 ? LLVMIsAConstantInt(LLVMGetOperand(instruction, 1)) : NULL;
    struct question question = {
        .instruction = instruction,
        .opcode = LLVMGetInstructionOpcode(instruction),
        .operands = operands,
        .bits = linear_bits(LLVMTypeOf(LLVMGetOperand(instruction, 0))),
        .last_lane = segment_lanes - 1,
        .has_constant = second && linear_bits(LLVMTypeOf(second)),
    };
    question.constant = question.has_constant ? LLVMConstIntGetSExtValue(second) : 0;
    struct derivation result = has_stride ? derive_with_stride(&question, layout)
                                          : linear(RULE_REPEAT, 0, zeros_of_result(&question));
    if (result.shape.spread != SPREAD_LINEAR)
        return varying;
    result.shape.per_segment = per_segment;
    result.shape.guarded = guarded || result.checks_wrap || result.checks_ends || result.checks_factor;
    return check_result(&question, result);
}

struct derivation derive_edge_selection(struct shape yes, struct shape no)
{
    struct derivation result = {.rule = RULE_SIDE, .shape = join_shapes(yes, no)};
    if (result.shape.spread != SPREAD_LINEAR) {
        /* Away from the edge, an index is neither constant nor mirrored. */
        result.operand = !no.stride || (yes.stride && yes.stride > no.stride) ? 1 : 2;
        result.shape = result.operand == 1 ? yes : no;
    }
    result.shape.guarded = true;
    return result.shape.stride ? result : varying;
}
