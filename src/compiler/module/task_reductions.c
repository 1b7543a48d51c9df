/* For a task reduction, clang leaves a length in a threadprivate variable. Only its callbacks would read
 * that, and tasks need none, as they all work on the original. */
#include <string.h>

#include "compiler/passes.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"

void discard_lengths_for_tasks(struct compilation *compilation)
{
    enum { VARIABLE = 2 };
    LLVMValueRef *lookups = calls_named(compilation->module, "__kmpc_threadprivate_cached");
    for_each_item (lookup, lookups) {
        if (!strstr(name_of(LLVMGetOperand(*lookup, VARIABLE)), "reduction_size"))
            continue;
        emit_before(compilation, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function_of(*lookup))));
        replace_and_erase(*lookup, LLVMBuildAlloca(compilation->builder, compilation->i64, ""));
    }
    arrfree(lookups);
}
