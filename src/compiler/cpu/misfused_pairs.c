/* LLVM 22's x86 back end gets some pairs of vector operations wrong when it makes one instruction of them. A
 * fence between the two keeps them apart, and takes no code. The numbers are those of LLVM's reports, under
 * https://github.com/llvm/llvm-project/issues. */
#include "compiler/passes.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"
#include "compiler/support/masked_loads.h"

enum { FLOAT_BITS = 32, HALF_WORD_BITS = 16 };

static bool has_opcode(LLVMValueRef value, LLVMOpcode opcode)
{
    return LLVMGetInstructionOpcode(value) == opcode;
}

static bool has_user(LLVMValueRef value, bool (*test)(LLVMValueRef user))
{
    for_each_use (use, value)
        if (test(LLVMGetUser(use)))
            return true;
    return false;
}

/* The back end looks through these. */
static LLVMValueRef source_of_bits(LLVMValueRef value)
{
    while (LLVMIsAFreezeInst(value) || LLVMIsABitCastInst(value))
        value = LLVMGetOperand(value, 0);
    return value;
}

static bool keeps_fixed_bits(LLVMValueRef value)
{
    return has_opcode(value, LLVMAnd) && LLVMIsConstant(LLVMGetOperand(value, 1));
}

static bool keeps_fixed_bits_of_difference(LLVMValueRef value)
{
    return keeps_fixed_bits(value) && has_opcode(source_of_bits(LLVMGetOperand(value, 0)), LLVMXor);
}

/* 157929: some bits from one value and the rest from another, under a mask, get the wrong truth table. */
static bool chooses_bits(LLVMValueRef value)
{
    if (LLVMIsABitCastInst(value))
        return calls_prefix(LLVMGetOperand(value, 0), "llvm.copysign.");
    if (!has_opcode(value, LLVMOr) && !has_opcode(value, LLVMXor) && !has_opcode(value, LLVMAdd))
        return false;
    LLVMValueRef left = source_of_bits(LLVMGetOperand(value, 0));
    LLVMValueRef right = source_of_bits(LLVMGetOperand(value, 1));
    return (keeps_fixed_bits(left) && keeps_fixed_bits(right)) || keeps_fixed_bits_of_difference(left) ||
           keeps_fixed_bits_of_difference(right);
}

/* 218844: the upper bits of a wide product of shorts lose their sign. */
static bool takes_upper_bits(LLVMValueRef shift)
{
    if (!has_opcode(shift, LLVMLShr) && !has_opcode(shift, LLVMAShr))
        return false;
    LLVMValueRef distances = LLVMGetOperand(shift, 1);
    LLVMValueRef distance = LLVMIsConstant(distances) ? LLVMGetAggregateElement(distances, 0) : NULL;
    return distance && LLVMGetIntTypeWidth(LLVMTypeOf(distance)) > 2 * HALF_WORD_BITS &&
           (!LLVMIsAConstantInt(distance) || LLVMConstIntGetZExtValue(distance) >= HALF_WORD_BITS);
}

/* A shift to the left is the first half of a sign extension, which should stay in one piece. */
static bool may_be_high_product(LLVMValueRef value)
{
    return !has_opcode(value, LLVMShl) && !LLVMIsALoadInst(value) && has_user(value, takes_upper_bits);
}

static bool moves_lanes(LLVMValueRef user)
{
    return LLVMIsAShuffleVectorInst(user) || calls_prefix(user, "llvm.x86.") ||
           (LLVMIsABitCastInst(user) && has_user(user, moves_lanes));
}

/* 178888: a masked load becomes the operand of a shuffle under the same mask, which then reads all lanes. */
static bool is_shuffled_masked_load(LLVMValueRef value)
{
    LLVMValueRef load = LLVMIsAFreezeInst(value) ? LLVMGetOperand(value, 0) : value;
    return is_masked_load(load) && has_user(value, moves_lanes);
}

/* LLVM has this fence only for floating point. */
static void fence(struct compilation *compilation, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    unsigned bits = (unsigned)LLVMSizeOfTypeInBits(compilation->layout, type);
    if (bits % FLOAT_BITS || LLVMGetTypeKind(LLVMGetElementType(type)) == LLVMPointerTypeKind)
        return;
    LLVMTypeRef floats = LLVMVectorType(LLVMFloatTypeInContext(compilation->context), bits / FLOAT_BITS);
    LLVMValueRef *users = users_of(value);
    emit_before(compilation, first_that_may_use(value));
    LLVMValueRef fenced = emit_intrinsic(compilation, "llvm.arithmetic.fence", floats,
                                         VALUES(LLVMBuildBitCast(compilation->builder, value, floats, "")));
    fenced = LLVMBuildBitCast(compilation->builder, fenced, type, "");
    for_each_item (user, users)
        replace_operand(*user, value, fenced);
    arrfree(users);
}

static bool needs_fence(const struct compilation *compilation, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    if (LLVMGetTypeKind(type) != LLVMVectorTypeKind ||
        LLVMGetElementType(type) == LLVMInt1TypeInContext(compilation->context))
        return false;
    const struct target *target = compilation->target;
    return (may_be_high_product(value) && !is_skipped(compilation, "fence_high_products")) ||
           (target->has_ternary_logic && chooses_bits(value) &&
            !is_skipped(compilation, "fence_bit_choices")) ||
           (target->has_mask_registers && is_shuffled_masked_load(value) &&
            !is_skipped(compilation, "fence_shuffled_loads"));
}

void fence_faulty_combinations(struct compilation *compilation)
{
    LLVMValueRef *values = NULL;
    for_each_function (function, compilation->module)
        for_each_instruction_in (instruction, function)
            if (needs_fence(compilation, instruction))
                arrput(values, instruction);
    for_each_item (value, values)
        fence(compilation, *value);
    arrfree(values);
}
