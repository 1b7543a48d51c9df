/* A GPU's integer division gives some result where a CPU's traps: by zero, and of the lowest number by -1.
 * This makes those divide by 1. It runs last, so that the optimizer has seen the plain divisions. */
#include "compiler/passes.h"
#include "compiler/support/emit.h"

static LLVMValueRef emit_equal(LLVMBuilderRef builder, LLVMValueRef value, LLVMValueRef constant)
{
    return LLVMBuildICmp(builder, LLVMIntEQ, value, constant, "");
}

static LLVMValueRef constant_of(LLVMTypeRef type, uint64_t value)
{
    if (LLVMGetTypeKind(type) != LLVMVectorTypeKind)
        return LLVMConstInt(type, value, false);
    LLVMValueRef *elements = NULL;
    for (unsigned i = 0; i < LLVMGetVectorSize(type); i++)
        arrput(elements, constant_of(LLVMGetElementType(type), value));
    LLVMValueRef vector = LLVMConstVector(elements, arrlen(elements));
    arrfree(elements);
    return vector;
}

static void guard(struct compilation *compilation, LLVMValueRef division, bool is_signed)
{
    LLVMBuilderRef builder = compilation->builder;
    LLVMTypeRef type = LLVMTypeOf(division);
    LLVMValueRef divisor = LLVMGetOperand(division, 1), one = constant_of(type, 1);
    emit_before(compilation, division);
    LLVMValueRef traps = emit_equal(builder, divisor, LLVMConstNull(type));
    if (is_signed) {
        LLVMTypeRef element = LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type;
        LLVMValueRef lowest =
            LLVMBuildShl(builder, one, constant_of(type, LLVMGetIntTypeWidth(element) - 1), "");
        LLVMValueRef overflows =
            LLVMBuildAnd(builder, emit_equal(builder, LLVMGetOperand(division, 0), lowest),
                         emit_equal(builder, divisor, LLVMConstAllOnes(type)), "");
        traps = LLVMBuildOr(builder, traps, overflows, "");
    }
    LLVMSetOperand(division, 1, LLVMBuildSelect(builder, traps, one, divisor, ""));
}

void guard_divisions(struct compilation *compilation)
{
    for_each_function (function, compilation->module) {
        int guards = 0;
        for_each_instruction_in (instruction, function) {
            LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
            bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
            if ((is_signed || opcode == LLVMUDiv || opcode == LLVMURem) &&
                !LLVMIsAConstant(LLVMGetOperand(instruction, 1))) {
                guard(compilation, instruction, is_signed);
                guards++;
            }
        }
        /* A quotient and its remainder are one instruction only if they share their guard. */
        if (guards > 1)
            run_llvm_passes(compilation, function, "early-cse");
    }
}
