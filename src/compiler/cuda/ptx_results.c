/* Where C++ leaves a result undefined, CUDA programs count on what PTX gives: a conversion to an integer
 * saturates, and a shift by the width or more shifts everything out. On AMD's GPUs a shift counts modulo the
 * width. */
#include <sys/param.h>

#include "compiler/passes.h"
#include "compiler/support/emit.h"

enum { WORD_BITS = 32, LONG_BITS = 64 };

static bool is_narrow_integer(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) <= LONG_BITS;
}

/* A GPU has no registers narrower than a word, so it saturates to one and then cuts. */
static void saturate(struct compilation *compilation, LLVMValueRef conversion, bool is_signed)
{
    LLVMValueRef real = LLVMGetOperand(conversion, 0);
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(real));
    if (kind != LLVMFloatTypeKind && kind != LLVMDoubleTypeKind)
        return;
    bool is_long = LLVMGetIntTypeWidth(LLVMTypeOf(conversion)) > WORD_BITS;
    char *name = format_text("__nv_%s2%s%s_rz", kind == LLVMFloatTypeKind ? "float" : "double",
                             is_signed ? "" : "u", is_long ? "ll" : "int");
    emit_before(compilation, conversion);
    LLVMValueRef whole =
        emit_call_to(compilation, name, is_long ? compilation->i64 : compilation->i32, VALUES(real));
    replace_and_erase(conversion,
                      LLVMBuildTruncOrBitCast(compilation->builder, whole, LLVMTypeOf(conversion), ""));
    free(name);
}

static void clamp_shift(struct compilation *compilation, LLVMValueRef shift)
{
    LLVMBuilderRef builder = compilation->builder;
    LLVMTypeRef type = LLVMTypeOf(shift);
    LLVMValueRef value = LLVMGetOperand(shift, 0), amount = LLVMGetOperand(shift, 1);
    unsigned bits = LLVMGetIntTypeWidth(type);
    if (LLVMIsAConstantInt(amount) && LLVMConstIntGetZExtValue(amount) < bits)
        return;
    emit_before(compilation, shift);
    LLVMValueRef last = LLVMConstInt(type, bits - 1, false);
    LLVMValueRef fits = LLVMBuildICmp(builder, LLVMIntULE, amount, last, "");
    LLVMOpcode opcode = LLVMGetInstructionOpcode(shift);
    if (is_hip(compilation) && powerof2(bits))
        LLVMSetOperand(shift, 1, LLVMBuildAnd(builder, amount, last, ""));
    else if (opcode == LLVMAShr)
        LLVMSetOperand(shift, 1, LLVMBuildSelect(builder, fits, amount, last, ""));
    else
        replace_and_erase(shift,
                          LLVMBuildSelect(builder, fits, LLVMBuildBinOp(builder, opcode, value, amount, ""),
                                          LLVMConstNull(type), ""));
}

void define_results_as_ptx(struct compilation *compilation)
{
    if (!is_cuda_or_hip(compilation))
        return;
    for_each_function (function, compilation->module) {
        for_each_instruction_in (instruction, function) {
            LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
            if (!is_narrow_integer(LLVMTypeOf(instruction)))
                continue;
            if (opcode == LLVMFPToSI || opcode == LLVMFPToUI)
                saturate(compilation, instruction, opcode == LLVMFPToSI);
            else if (opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr)
                clamp_shift(compilation, instruction);
        }
    }
}
