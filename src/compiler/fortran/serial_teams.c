/* In the host's code, flang runs a `distribute parallel do` whose `if` is false as a serialized region, in
 * which libomp aborts when the loop starts. A team of one thread means the same. */
#include "compiler/passes.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"

enum { FORK_PLACE = 0, FORK_BODY = 2, FORK_CONDITION = 3 };

static bool distributes(LLVMValueRef function)
{
    for_each_instruction_in (call, function)
        if (calls_prefix(call, "__kmpc_dist_"))
            return true;
    return false;
}

void fork_teams_of_one(struct compilation *compilation)
{
    LLVMBuilderRef builder = compilation->builder;
    LLVMValueRef *forks = calls_named(compilation->module, "__kmpc_fork_call_if");
    for_each_item (fork, forks) {
        if (!distributes(LLVMGetOperand(*fork, FORK_BODY)))
            continue;
        emit_before(compilation, *fork);
        LLVMValueRef place = LLVMGetOperand(*fork, FORK_PLACE);
        LLVMValueRef thread =
            emit_call_to(compilation, "__kmpc_global_thread_num", compilation->i32, VALUES(place));
        /* libomp ignores a count of 0, so that of `num_threads` stays. */
        LLVMValueRef count =
            LLVMBuildZExt(builder, LLVMBuildIsNull(builder, LLVMGetOperand(*fork, FORK_CONDITION), ""),
                          compilation->i32, "");
        emit_call_to(compilation, "__kmpc_push_num_threads", compilation->void_type,
                     VALUES(place, thread, count));
        LLVMSetOperand(*fork, FORK_CONDITION, emit_i32(compilation, 1));
    }
    arrfree(forks);
}
