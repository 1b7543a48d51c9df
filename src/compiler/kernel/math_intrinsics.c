/* Sends LLVM's transcendental intrinsics to the device library. Left alone they would become calls of the
 * host's libm, one lane at a time, with other results than <math.h> gives on the device. */
#include <string.h>

#include "compiler/passes.h"
#include "compiler/support/emit.h"

static const char *const stems[] = {"acos",  "asin", "atan",  "atan2", "cos",   "cosh", "exp",
                                    "exp10", "exp2", "ldexp", "log",   "log10", "log2", "pow",
                                    "powi",  "sin",  "sinh",  "tan",   "tanh"};

static const char *stem_of(LLVMValueRef instruction)
{
    if (LLVMGetInstructionOpcode(instruction) == LLVMFRem)
        return "fmod";
    LLVMValueRef callee = callee_of(instruction);
    if (!callee || !starts_with(name_of(callee), "llvm."))
        return NULL;
    const char *name = name_of(callee) + strlen("llvm.");
    for (size_t i = 0; i < COUNT_OF(stems); i++)
        if (starts_with(name, stems[i]) && name[strlen(stems[i])] == '.')
            return stems[i];
    return NULL;
}

static bool is_root(LLVMValueRef instruction)
{
    return callee_of(instruction) && starts_with(name_of(callee_of(instruction)), "llvm.sqrt.");
}

static bool is_vector(LLVMValueRef value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMVectorTypeKind;
}

static LLVMValueRef emit_lane(struct compilation *compilation, LLVMValueRef instruction, const char *name,
                              LLVMValueRef lane)
{
    LLVMValueRef arguments[2] = {0};
    unsigned count = LLVMIsACallInst(instruction) && LLVMGetNumArgOperands(instruction) == 1 ? 1 : 2;
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        arguments[i] =
            is_vector(operand) ? LLVMBuildExtractElement(compilation->builder, operand, lane, "") : operand;
    }
    return emit_call_to(compilation, name, LLVMTypeOf(arguments[0]), arguments, count);
}

static void lower(struct compilation *compilation, LLVMValueRef instruction, const char *stem)
{
    LLVMTypeRef type = LLVMTypeOf(instruction);
    LLVMTypeKind kind = LLVMGetTypeKind(is_vector(instruction) ? LLVMGetElementType(type) : type);
    if (kind != LLVMFloatTypeKind && kind != LLVMDoubleTypeKind)
        return;
    char *name = format_text("__nv_%s%s", stem, kind == LLVMFloatTypeKind ? "f" : "");
    emit_before(compilation, instruction);
    LLVMValueRef result =
        is_vector(instruction) ? LLVMGetPoison(type) : emit_lane(compilation, instruction, name, NULL);
    for (unsigned i = 0; is_vector(instruction) && i < LLVMGetVectorSize(type); i++) {
        LLVMValueRef lane = emit_i32(compilation, i);
        result = LLVMBuildInsertElement(compilation->builder, result,
                                        emit_lane(compilation, instruction, name, lane), lane, "");
    }
    replace_and_erase(instruction, result);
    free(name);
}

/* Fast-math flags would allow an estimate. The C API can only add flags, so this makes a new call. */
static void make_root_exact(struct compilation *compilation, LLVMValueRef root)
{
    emit_before(compilation, root);
    replace_and_erase(root,
                      build_call(compilation->builder, callee_of(root), VALUES(LLVMGetOperand(root, 0))));
}

void lower_math_intrinsics(struct compilation *compilation)
{
    for_each_function (function, compilation->module) {
        for_each_instruction_in (instruction, function) {
            const char *stem = stem_of(instruction);
            if (stem)
                lower(compilation, instruction, stem);
            else if (is_root(instruction) && !is_opencl(compilation))
                make_root_exact(compilation, instruction);
        }
    }
}
