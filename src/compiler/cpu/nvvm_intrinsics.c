/* Turns each call of llvm.nvvm.a.b into one of __heddle_nvvm_a_b, which device/cpu/ defines, and NVIDIA's
 * scopes of atomics into a CPU's. */
#include <string.h>

#include "compiler/passes.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"

enum { PREDICATE_SHIFT = 32 };

static bool is_value_and_predicate(const struct compilation *compilation, LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMStructTypeKind && LLVMCountStructElementTypes(type) == 2 &&
           LLVMSizeOfTypeInBits(compilation->layout, LLVMStructGetTypeAtIndex(type, 0)) == PREDICATE_SHIFT &&
           LLVMStructGetTypeAtIndex(type, 1) == LLVMInt1TypeInContext(compilation->context);
}

static LLVMValueRef emit_pair(struct compilation *compilation, LLVMValueRef packed, LLVMTypeRef type)
{
    LLVMBuilderRef builder = compilation->builder;
    LLVMValueRef low = LLVMBuildTrunc(builder, packed, compilation->i32, "");
    LLVMValueRef high = LLVMBuildLShr(builder, packed, emit_i64(compilation, PREDICATE_SHIFT), "");
    LLVMValueRef value = LLVMBuildBitCast(builder, low, LLVMStructGetTypeAtIndex(type, 0), "");
    LLVMValueRef predicate = LLVMBuildTrunc(builder, high, LLVMStructGetTypeAtIndex(type, 1), "");
    return LLVMBuildInsertValue(builder, LLVMBuildInsertValue(builder, LLVMGetPoison(type), value, 0, ""),
                                predicate, 1, "");
}

static void lower_intrinsic(struct compilation *compilation, LLVMValueRef intrinsic)
{
    char *name = format_text("__heddle_%s", name_of(intrinsic) + strlen("llvm."));
    for (char *dot = name; (dot = strchr(dot, '.'));)
        *dot = '_';
    LLVMValueRef *calls = calls_of(intrinsic);
    for_each_item (call, calls) {
        LLVMTypeRef type = LLVMTypeOf(*call);
        bool is_pair = is_value_and_predicate(compilation, type);
        LLVMValueRef *arguments = arguments_of(*call);
        emit_before(compilation, *call);
        LLVMValueRef result =
            emit_call_to(compilation, name, is_pair ? compilation->i64 : type, arguments, arrlen(arguments));
        replace_and_erase(*call, is_pair ? emit_pair(compilation, result, type) : result);
        arrfree(arguments);
    }
    arrfree(calls);
    free(name);
    LLVMDeleteFunction(intrinsic);
}

/* x86 would take a scope that it does not know for a single thread's. That is right only for a block. */
static void lower_scope(struct compilation *compilation, LLVMValueRef atomic)
{
    if (LLVMIsAtomicSingleThread(atomic))
        return;
    unsigned block = LLVMGetSyncScopeID(compilation->context, "block", strlen("block"));
    LLVMSetAtomicSingleThread(atomic, LLVMIsAFenceInst(atomic) && LLVMGetAtomicSyncScopeID(atomic) == block);
}

void lower_nvvm_intrinsics(struct compilation *compilation)
{
    for_each_function (function, compilation->module) {
        for_each_instruction_in (instruction, function)
            if (LLVMIsAtomic(instruction))
                lower_scope(compilation, instruction);
        if (starts_with(name_of(function), "llvm.nvvm."))
            lower_intrinsic(compilation, function);
    }
}
