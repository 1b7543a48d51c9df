/* CUDA's printf returns the number of its arguments, and not of characters. */
#include "compiler/passes.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"

void count_printed_arguments(struct compilation *compilation)
{
    LLVMValueRef *calls =
        compilation->language == HEDDLE_LANGUAGE_CUDA ? calls_named(compilation->module, "vprintf") : NULL;
    for_each_item (call, calls) {
        if (!LLVMGetFirstUse(*call))
            continue;
        emit_before(compilation, *call);
        LLVMReplaceAllUsesWith(*call, emit_call_to(compilation, "__heddle_count_conversions",
                                                   compilation->i32, VALUES(LLVMGetOperand(*call, 0))));
    }
    arrfree(calls);
}
