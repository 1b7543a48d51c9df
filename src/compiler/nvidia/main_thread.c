/* Leaves all of the root to the main thread, if there is one. clang lets every thread store the kernel's
 * parameters before it sends the workers off. Those stores may by now go to shared memory, where a late one
 * would undo the main thread's work. */
#include "compiler/nvidia/passes.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"

enum { RUNS_USER_CODE = -1 };

void send_workers_off_first(struct compilation *compilation)
{
    if (!compilation->execution.has_main_thread)
        return;
    static const char start[] = "__kmpc_target_init";
    LLVMBuilderRef builder = compilation->builder;
    LLVMValueRef runs_user_code = LLVMConstInt(compilation->i32, (uint64_t)RUNS_USER_CODE, true);
    replace_calls(compilation->module, start, runs_user_code);

    emit_at_start(compilation, compilation->root);
    LLVMValueRef null = LLVMConstNull(compilation->pointer);
    LLVMValueRef role = emit_call_to(compilation, start, compilation->i32, VALUES(null, null));
    LLVMValueRef is_main = LLVMBuildICmp(builder, LLVMIntEQ, role, runs_user_code, "");
    LLVMBasicBlockRef serial = split_block_before(LLVMGetNextInstruction(is_main));
    LLVMBasicBlockRef done = LLVMAppendBasicBlockInContext(compilation->context, compilation->root, "");
    LLVMInstructionEraseFromParent(LLVMGetNextInstruction(is_main));
    LLVMPositionBuilderAtEnd(builder, LLVMGetInstructionParent(is_main));
    LLVMBuildCondBr(builder, is_main, serial, done);
    LLVMPositionBuilderAtEnd(builder, done);
    LLVMBuildRetVoid(builder);
}
