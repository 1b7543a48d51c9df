/* Makes each call agree with its callee. C lets a program declare a function with other types than its
 * definition has, which works on most machines; but LLVM inlines no such call. */
#include "compiler/passes.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"
#include "compiler/support/symbols.h"

static bool is_integer_or_pointer(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind || LLVMGetTypeKind(type) == LLVMPointerTypeKind;
}

/* Null if a register would not carry the value over. */
static LLVMValueRef convert(struct compilation *compilation, LLVMValueRef value, LLVMTypeRef type)
{
    LLVMBuilderRef builder = compilation->builder;
    if (LLVMTypeOf(value) == type)
        return value;
    if (LLVMTypeOf(value) == compilation->void_type)
        return LLVMConstNull(type);
    if (!is_integer_or_pointer(type) || !is_integer_or_pointer(LLVMTypeOf(value)))
        return NULL;
    if (LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind)
        value = LLVMBuildPtrToInt(builder, value, compilation->i64, "");
    if (LLVMGetTypeKind(type) == LLVMPointerTypeKind)
        return LLVMBuildIntToPtr(builder, value, type, "");
    return LLVMBuildIntCast2(builder, value, type, false, "");
}

/* Returns whether the call could be repaired. It stays in place either way. */
static bool emit_matching_call(struct compilation *compilation, LLVMValueRef call)
{
    LLVMValueRef callee = callee_of(call), *arguments = parameters_of(callee);
    bool possible = true;
    for (unsigned i = 0; i < arrlen(arguments); i++) {
        LLVMTypeRef type = LLVMTypeOf(arguments[i]);
        arguments[i] = i < LLVMGetNumArgOperands(call) ? convert(compilation, LLVMGetOperand(call, i), type)
                                                       : LLVMConstNull(type);
        possible = possible && arguments[i];
    }
    LLVMValueRef result =
        possible ? build_call(compilation->builder, callee, arguments, arrlen(arguments)) : NULL;
    arrfree(arguments);
    if (result && LLVMGetFirstUse(call))
        result = convert(compilation, result, LLVMTypeOf(call));
    if (result && LLVMGetFirstUse(call))
        LLVMReplaceAllUsesWith(call, result);
    return result;
}

static void match(struct compilation *compilation, LLVMValueRef call)
{
    emit_before(compilation, call);
    if (!emit_matching_call(compilation, call))
        compiler_fail("it calls %s with other types than that is defined with. Include its header.",
                      demangled(name_of(callee_of(call))));
    LLVMInstructionEraseFromParent(call);
}

void match_call_types(struct compilation *compilation)
{
    for_each_function (function, compilation->module) {
        LLVMValueRef *calls = LLVMIsDeclaration(function) ? NULL : calls_of(function);
        for_each_item (call, calls)
            if (LLVMGetCalledFunctionType(*call) != LLVMGlobalGetValueType(function))
                match(compilation, *call);
        arrfree(calls);
    }
}
