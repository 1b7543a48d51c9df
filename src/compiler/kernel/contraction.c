/* Decides which multiplications and additions are fused. Left to the code generator, that would depend on the
 * shape of the code, and the engines would round differently. */
#include "compiler/passes.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"

static bool has_flag(LLVMValueRef value, LLVMFastMathFlags flag)
{
    return LLVMIsAInstruction(value) && LLVMCanValueUseFastMathFlags(value) &&
           LLVMGetFastMathFlags(value) & flag;
}

/* Code that allows reassociation has given up on exact results, and keeps all its freedom. */
static bool may_only_contract(LLVMValueRef value)
{
    return has_flag(value, LLVMFastMathAllowContract) && !has_flag(value, LLVMFastMathAllowReassoc);
}

static bool is_fusible_product(LLVMValueRef value)
{
    return may_only_contract(value) && LLVMGetInstructionOpcode(value) == LLVMFMul &&
           !LLVMGetNextUse(LLVMGetFirstUse(value));
}

static LLVMValueRef with_flags(LLVMValueRef value, LLVMFastMathFlags flags)
{
    if (LLVMIsAInstruction(value))
        LLVMSetFastMathFlags(value, flags);
    return value;
}

static void replace_with_multiply_add(struct compilation *compilation, LLVMValueRef instruction,
                                      LLVMValueRef a, LLVMValueRef b, LLVMValueRef c)
{
    LLVMBuilderRef builder = compilation->builder;
    LLVMFastMathFlags flags = LLVMGetFastMathFlags(instruction);
    if (may_only_contract(instruction))
        flags &= ~LLVMFastMathAllowContract;
    LLVMValueRef result =
        !compilation->target->has_fma
            ? LLVMBuildFAdd(builder, with_flags(LLVMBuildFMul(builder, a, b, ""), flags), c, "")
            : emit_intrinsic(compilation, "llvm.fma", LLVMTypeOf(a), VALUES(a, b, c));
    replace_and_erase(instruction, with_flags(result, flags));
}

static void fuse(struct compilation *compilation, LLVMValueRef sum)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(sum);
    if ((opcode != LLVMFAdd && opcode != LLVMFSub) || !may_only_contract(sum))
        return;
    unsigned side = is_fusible_product(LLVMGetOperand(sum, 0)) ? 0 : 1;
    LLVMValueRef product = LLVMGetOperand(sum, side), addend = LLVMGetOperand(sum, 1 - side);
    if (!is_fusible_product(product))
        return;
    LLVMValueRef factor = LLVMGetOperand(product, 0);
    emit_before(compilation, sum);
    if (opcode == LLVMFSub && side == 0)
        addend = LLVMBuildFNeg(compilation->builder, addend, "");
    else if (opcode == LLVMFSub)
        factor = LLVMBuildFNeg(compilation->builder, factor, "");
    replace_with_multiply_add(compilation, sum, factor, LLVMGetOperand(product, 1), addend);
}

/* The C API can only add flags to an instruction, so this makes a new one. */
static void drop_contraction(struct compilation *compilation, LLVMValueRef operation)
{
    emit_before(compilation, operation);
    LLVMValueRef plain = LLVMBuildBinOp(compilation->builder, LLVMGetInstructionOpcode(operation),
                                        LLVMGetOperand(operation, 0), LLVMGetOperand(operation, 1), "");
    replace_and_erase(operation,
                      with_flags(plain, LLVMGetFastMathFlags(operation) & ~LLVMFastMathAllowContract));
}

static void settle(struct compilation *compilation, LLVMValueRef instruction)
{
    if (calls_prefix(instruction, "llvm.fmuladd.")) {
        emit_before(compilation, instruction);
        replace_with_multiply_add(compilation, instruction, LLVMGetOperand(instruction, 0),
                                  LLVMGetOperand(instruction, 1), LLVMGetOperand(instruction, 2));
    } else if (LLVMIsABinaryOperator(instruction) && may_only_contract(instruction)) {
        drop_contraction(compilation, instruction);
    }
}

void decide_contraction(struct compilation *compilation)
{
    for_each_function (function, compilation->module) {
        for_each_instruction_in (instruction, function)
            fuse(compilation, instruction);
        for_each_instruction_in (instruction, function)
            settle(compilation, instruction);
    }
}
