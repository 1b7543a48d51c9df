/* In OpenCL C and CUDA an integer division by zero has some result, and the program goes on. To LLVM it
 * cannot happen, so that the optimizer would drop a later test of the divisor, or a path on which it is zero.
 */
#include "compiler/passes.h"
#include "compiler/support/emit.h"

/* A remainder is what the quotient leaves, so that `i / n * n + i % n` still folds to `i`. */
static void avoid_zero(struct compilation *compilation, LLVMValueRef division, LLVMOpcode quotient_opcode)
{
    LLVMBuilderRef builder = compilation->builder;
    LLVMValueRef dividend = LLVMGetOperand(division, 0), divisor = LLVMGetOperand(division, 1);
    if (LLVMIsAConstantInt(divisor) && !LLVMIsNull(divisor))
        return;
    emit_before(compilation, division);
    LLVMValueRef is_zero =
        LLVMBuildZExt(builder, LLVMBuildIsNull(builder, divisor, ""), LLVMTypeOf(divisor), "");
    LLVMValueRef result =
        LLVMBuildBinOp(builder, quotient_opcode, dividend, LLVMBuildAdd(builder, divisor, is_zero, ""), "");
    if (LLVMGetInstructionOpcode(division) != quotient_opcode)
        result = LLVMBuildSub(builder, dividend, LLVMBuildMul(builder, result, divisor, ""), "");
    replace_and_erase(division, result);
}

void allow_zero_divisors(struct compilation *compilation)
{
    if (compilation->language == HEDDLE_LANGUAGE_OPENMP)
        return;
    for_each_function (function, compilation->module) {
        for_each_instruction_in (instruction, function) {
            LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
            if (opcode == LLVMSDiv || opcode == LLVMSRem)
                avoid_zero(compilation, instruction, LLVMSDiv);
            else if (opcode == LLVMUDiv || opcode == LLVMURem)
                avoid_zero(compilation, instruction, LLVMUDiv);
        }
    }
}
