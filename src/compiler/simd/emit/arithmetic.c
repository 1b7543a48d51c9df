/* The vector forms of pure instructions. Flags that make poison are dropped; fast-math flags are kept. */
#include "compiler/simd/emit/arithmetic.h"

#include "compiler/simd/emit/lane_loop.h"
#include "compiler/simd/emit/lanes.h"
#include "compiler/simd/emit/pure_calls.h"
#include "compiler/simd/emit/vectors.h"

/* Integers below 2 to this power are exact as doubles, and so is the whole part of their quotient. */
enum { EXACT_DOUBLE_BITS = 52, EXACT_FLOAT_BITS = 16 };

static LLVMValueRef operand_vector(struct emitter *e, LLVMValueRef instruction, unsigned index)
{
    return vector_of(e, LLVMGetOperand(instruction, index));
}

static LLVMValueRef scalar_or_vector(struct emitter *e, LLVMValueRef value)
{
    return is_uniform_value(e, value) ? scalar_of(e, value) : vector_of(e, value);
}

/* x86 has no vector division of integers. This one cannot trap, whatever the inactive lanes hold. */
static LLVMValueRef divide_as_reals(struct emitter *e, LLVMOpcode opcode, LLVMValueRef a, LLVMValueRef b)
{
    LLVMBuilderRef builder = e->builder;
    LLVMTypeRef type = LLVMTypeOf(a);
    LLVMContextRef context = e->compilation->context;
    bool is_short = LLVMGetIntTypeWidth(LLVMGetElementType(type)) <= EXACT_FLOAT_BITS;
    LLVMTypeRef real =
        wide_type(e, is_short ? LLVMFloatTypeInContext(context) : LLVMDoubleTypeInContext(context));
    bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
    LLVMOpcode to_real = is_signed ? LLVMSIToFP : LLVMUIToFP;
    LLVMValueRef ratio = LLVMBuildFDiv(builder, LLVMBuildCast(builder, to_real, a, real, ""),
                                       LLVMBuildCast(builder, to_real, b, real, ""), "");
    LLVMValueRef quotient = LLVMBuildCast(builder, is_signed ? LLVMFPToSI : LLVMFPToUI, ratio, type, "");
    /* As on a GPU, dividing by zero gives some value and harms nothing else. */
    quotient = LLVMBuildFreeze(builder, quotient, "");
    if (opcode == LLVMSDiv || opcode == LLVMUDiv)
        return quotient;
    return LLVMBuildSub(builder, a, LLVMBuildMul(builder, quotient, b, ""), "");
}

static LLVMValueRef widen_division(struct emitter *e, LLVMValueRef division)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(division);
    LLVMValueRef divisor = LLVMIsAConstantInt(LLVMGetOperand(division, 1));
    unsigned bits = linear_bits(LLVMTypeOf(division));
    if (!bits)
        return build_lane_by_lane(e, division, build_copy);
    LLVMValueRef a = operand_vector(e, division, 0), b = operand_vector(e, division, 1);
    int64_t constant = divisor ? LLVMConstIntGetSExtValue(divisor) : 0;
    /* LLVM turns these into products and shifts, but has no vector product with a high half in 64 bits. */
    if (constant > 0 && (bits <= 32 || (constant & (constant - 1)) == 0))
        return LLVMBuildBinOp(e->builder, opcode, a, b, "");
    if (bits <= 32)
        return divide_as_reals(e, opcode, a, b);
    /* Where 64-bit integers cannot be converted, the fast way is for those that fit in 32 bits. */
    bool converts = e->compilation->target->converts_wide_integers && bits == 64;
    LLVMValueRef limit =
        LLVMConstInt(LLVMTypeOf(division), UINT64_C(1) << (converts ? EXACT_DOUBLE_BITS : 31), false);
    LLVMValueRef is_large = LLVMBuildICmp(e->builder, LLVMIntUGE, LLVMBuildOr(e->builder, a, b, ""),
                                          build_splat(e, limit, e->geometry->lanes), "");
    struct choice choice =
        begin_likely(e, LLVMBuildNot(e->builder, build_any(e, build_active_and(e, is_large)), ""));
    LLVMTypeRef small = converts ? LLVMTypeOf(a) : wide_type(e, e->i32);
    LLVMValueRef result =
        divide_as_reals(e, opcode == LLVMSDiv || opcode == LLVMUDiv ? LLVMSDiv : LLVMSRem,
                        LLVMBuildTrunc(e->builder, a, small, ""), LLVMBuildTrunc(e->builder, b, small, ""));
    begin_unlikely(e, &choice, LLVMBuildZExt(e->builder, result, LLVMTypeOf(a), ""));
    return end_choice(e, &choice, build_lane_by_lane(e, division, build_copy));
}

/* Uniform operands stay scalar, so that a gather gets one base and a vector of offsets. */
static LLVMValueRef widen_address(struct emitter *e, LLVMValueRef address)
{
    unsigned count = (unsigned)LLVMGetNumOperands(address);
    LLVMValueRef *operands = zeroed_array(count, sizeof *operands);
    for (unsigned i = 0; i < count; i++)
        operands[i] = scalar_or_vector(e, LLVMGetOperand(address, i));
    LLVMValueRef result = LLVMBuildGEP2(e->builder, LLVMGetGEPSourceElementType(address), operands[0],
                                        operands + 1, count - 1, "");
    arrfree(operands);
    return result;
}

static LLVMValueRef replace_member(struct emitter *e, LLVMValueRef whole, const unsigned *path,
                                   unsigned depth, LLVMValueRef member)
{
    if (depth == 0)
        return member;
    return build_with_member(e, whole, *path,
                             replace_member(e, build_member(e, whole, *path), path + 1, depth - 1, member));
}

static LLVMValueRef widen_member_access(struct emitter *e, LLVMValueRef access)
{
    bool inserts = LLVMIsAInsertValueInst(access) || LLVMIsAInsertElementInst(access);
    unsigned index, depth = 1;
    const unsigned *path = &index;
    if (LLVMIsAInsertValueInst(access) || LLVMIsAExtractValueInst(access)) {
        path = LLVMGetIndices(access);
        depth = LLVMGetNumIndices(access);
    } else {
        LLVMValueRef constant = LLVMIsAConstantInt(LLVMGetOperand(access, inserts ? 2 : 1));
        if (!constant)
            return build_lane_by_lane(e, access, build_copy);
        index = LLVMConstIntGetZExtValue(constant) % member_count(LLVMTypeOf(LLVMGetOperand(access, 0)));
    }
    LLVMValueRef whole = operand_vector(e, access, 0);
    if (inserts)
        return replace_member(e, whole, path, depth, operand_vector(e, access, 1));
    for (unsigned i = 0; i < depth; i++)
        whole = build_member(e, whole, path[i]);
    return whole;
}

static bool has_only_scalars(LLVMValueRef instruction)
{
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        if (!is_scalar_type(LLVMTypeOf(LLVMGetOperand(instruction, i))))
            return false;
    return is_scalar_type(LLVMTypeOf(instruction));
}

static LLVMValueRef widen_operation(struct emitter *e, LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    LLVMValueRef a = operand_vector(e, instruction, 0);
    if (opcode == LLVMFNeg)
        return LLVMBuildFNeg(e->builder, a, "");
    if (LLVMIsACastInst(instruction))
        return LLVMBuildCast(e->builder, opcode, a, wide_type(e, LLVMTypeOf(instruction)), "");
    LLVMValueRef b = operand_vector(e, instruction, 1);
    if (opcode == LLVMICmp)
        return LLVMBuildICmp(e->builder, LLVMGetICmpPredicate(instruction), a, b, "");
    if (opcode == LLVMFCmp)
        return LLVMBuildFCmp(e->builder, LLVMGetFCmpPredicate(instruction), a, b, "");
    return LLVMBuildBinOp(e->builder, opcode, a, b, "");
}

static LLVMValueRef widen_selection(struct emitter *e, LLVMValueRef selection)
{
    if (!is_scalar_type(LLVMTypeOf(LLVMGetOperand(selection, 0))))
        return build_lane_by_lane(e, selection, build_copy);
    LLVMValueRef condition = scalar_or_vector(e, LLVMGetOperand(selection, 0));
    LLVMValueRef yes = operand_vector(e, selection, 1), no = operand_vector(e, selection, 2);
    return build_blend(e, condition, yes, no);
}

LLVMValueRef widen(struct emitter *e, LLVMValueRef instruction)
{
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMCall:
        return widen_call(e, instruction);
    case LLVMSelect:
        return widen_selection(e, instruction);
    case LLVMFreeze:
        return LLVMBuildFreeze(e->builder, operand_vector(e, instruction, 0), "");
    case LLVMExtractValue:
    case LLVMInsertValue:
    case LLVMExtractElement:
    case LLVMInsertElement:
        return widen_member_access(e, instruction);
    default:
        break;
    }
    if (!has_only_scalars(instruction))
        return build_lane_by_lane(e, instruction, build_copy);
    if (LLVMIsAGetElementPtrInst(instruction))
        return widen_address(e, instruction);
    if (is_division(instruction))
        return widen_division(e, instruction);
    LLVMValueRef result = widen_operation(e, instruction);
    copy_fast_math(instruction, result);
    return result;
}
