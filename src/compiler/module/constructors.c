/* Turns the module's lists of global constructors and destructors into kernels. */
#include "compiler/passes.h"
#include "compiler/support/emit.h"

enum { ENTRY_PRIORITY, ENTRY_FUNCTION };

static uint64_t priority_of(LLVMValueRef entry)
{
    return LLVMConstIntGetZExtValue(LLVMGetAggregateElement(entry, ENTRY_PRIORITY));
}

/* Entries of equal priority stay in order. */
static LLVMValueRef *entries_by_priority(LLVMValueRef list)
{
    LLVMValueRef *entries = NULL;
    for (unsigned i = 0; i < LLVMGetArrayLength2(LLVMTypeOf(list)); i++) {
        LLVMValueRef entry = LLVMGetAggregateElement(list, i);
        ptrdiff_t place = arrlen(entries);
        while (place > 0 && priority_of(entries[place - 1]) > priority_of(entry))
            place--;
        arrins(entries, place, entry);
    }
    return entries;
}

static void add_kernel(struct compilation *compilation, const char *list_name, const char *name,
                       bool backwards)
{
    LLVMValueRef list = LLVMGetNamedGlobal(compilation->module, list_name);
    if (!list || LLVMIsDeclaration(list))
        return;
    LLVMValueRef *entries = entries_by_priority(LLVMGetInitializer(list));
    LLVMTypeRef type = LLVMFunctionType(compilation->void_type, NULL, 0, false);
    LLVMSetFunctionCallConv(emit_function(compilation, name, type), LLVMPTXKernelCallConv);
    LLVMValueRef null = LLVMConstNull(compilation->pointer);
    emit_call_to(compilation, "__kmpc_target_init", compilation->i32, VALUES(null, null));
    for (ptrdiff_t i = 0, count = arrlen(entries); i < count; i++) {
        LLVMValueRef function =
            LLVMGetAggregateElement(entries[backwards ? count - 1 - i : i], ENTRY_FUNCTION);
        if (!LLVMIsNull(function))
            LLVMBuildCall2(compilation->builder, type, function, NO_VALUES, "");
    }
    LLVMBuildRetVoid(compilation->builder);
    arrfree(entries);
    LLVMDeleteGlobal(list);
}

void add_constructor_kernels(struct compilation *compilation)
{
    add_kernel(compilation, "llvm.global_ctors", HEDDLE_CONSTRUCTORS_KERNEL, false);
    add_kernel(compilation, "llvm.global_dtors", HEDDLE_DESTRUCTORS_KERNEL, true);
}
