/* Inlines what the device library marks as EXPANDED. That turns its callbacks into direct calls, and gives
 * each failure the source line of the user's code. */
#include "abi/placement.h"
#include "compiler/passes.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"
#include "compiler/support/primitives.h"
#include "compiler/support/symbols.h"
#include "compiler/watch/debugger.h"

enum { OPERAND_WHERE = 1 };

static LLVMValueRef emit_place(struct compilation *compilation, const char *where)
{
    LLVMValueRef text = emit_text(compilation, where);
    if (!compilation->target->is_gpu)
        LLVMSetSection(text, HEDDLE_PLACES_SECTION);
    return text;
}

static void locate_failures(struct compilation *compilation)
{
    LLVMValueRef *calls = calls_named(compilation->module, primitive_name(PRIMITIVE_FAIL));
    for_each_item (call, calls) {
        char *where = source_line(*call, LLVMGetDebugLocLine(*call));
        if (where && LLVMIsNull(LLVMGetOperand(*call, OPERAND_WHERE)))
            LLVMSetOperand(*call, OPERAND_WHERE, emit_place(compilation, where));
        free(where);
    }
    arrfree(calls);
}

/* What LLVM inferred of the library held for NVIDIA's intrinsics, not for what now stands in their place. */
static void forget_inferences(LLVMValueRef holder)
{
    static const char *const inferences[] = {"memory", "nosync", "nofree", "norecurse", "willreturn"};
    for (size_t i = 0; i < COUNT_OF(inferences); i++)
        remove_attribute(holder, FUNCTION_ITSELF, inferences[i]);
}

void expand_library(struct compilation *compilation)
{
    for_each_function (function, compilation->module) {
        if (LLVMIsDeclaration(function))
            continue;
        forget_inferences(function);
        LLVMValueRef *calls = calls_of(function);
        for_each_item (call, calls)
            forget_inferences(*call);
        arrfree(calls);
    }
    run_llvm_passes(compilation, NULL, "always-inline");
    locate_failures(compilation);
    hold_variables(compilation);
    run_llvm_passes(compilation, NULL, "function(sroa,instsimplify,simplifycfg),globaldce");
}
