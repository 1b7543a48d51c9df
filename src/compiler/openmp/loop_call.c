#include "compiler/openmp/loop_call.h"

#include <string.h>

#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"

bool is_load_of(LLVMValueRef value, LLVMValueRef address)
{
    return LLVMIsALoadInst(value) && LLVMGetOperand(value, 0) == address;
}

bool starts_static_loop(LLVMValueRef value)
{
    return calls_prefix(value, "__kmpc_for_static_init_") && LLVMGetNumArgOperands(value) > LOOP_CHUNK;
}

static bool starts_distribute_loop(LLVMValueRef value)
{
    return calls_prefix(value, "__kmpc_distribute_static_init_") && LLVMGetNumArgOperands(value) > LOOP_CHUNK;
}

bool starts_dispatched_loop(LLVMValueRef value)
{
    return calls_prefix(value, "__kmpc_dispatch_init_") && LLVMGetNumArgOperands(value) > DISPATCH_CHUNK;
}

/* clang puts the first request for a chunk in the block after the start. */
LLVMValueRef request_after(LLVMValueRef start)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(start));
    if (LLVMGetNumSuccessors(branch) == 1)
        for_each_instruction (request, LLVMGetSuccessor(branch, 0))
            if (calls_prefix(request, "__kmpc_dispatch_next_"))
                return request;
    return NULL;
}

int32_t loop_schedule(LLVMValueRef start)
{
    LLVMValueRef schedule = LLVMIsAConstantInt(LLVMGetOperand(start, LOOP_SCHEDULE));
    return schedule ? heddle_schedule_kind((int32_t)LLVMConstIntGetSExtValue(schedule)) : 0;
}

bool deals_single_iterations(LLVMValueRef start)
{
    LLVMValueRef chunk = LLVMIsAConstantInt(
        LLVMGetOperand(start, starts_dispatched_loop(start) ? DISPATCH_CHUNK : LOOP_CHUNK));
    int32_t kind = loop_schedule(start);
    return (kind == HEDDLE_SCHEDULE_STATIC_CHUNKED || kind == HEDDLE_SCHEDULE_DYNAMIC) && chunk &&
           LLVMConstIntGetZExtValue(chunk) == 1;
}

/* A region's captured values are all passed as pointers. */
static bool is_captured(LLVMValueRef value)
{
    for_each_use (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAIntToPtrInst(user) || (LLVMIsACastInst(user) && is_captured(user)))
            return true;
    }
    return false;
}

bool hands_chunks_to_region(LLVMValueRef start)
{
    for_each_use (use, LLVMGetOperand(start, LOOP_LOWER))
        if (LLVMIsALoadInst(LLVMGetUser(use)) && is_captured(LLVMGetUser(use)))
            return true;
    return false;
}

static LLVMValueRef *instructions_where(LLVMModuleRef module, bool (*test)(LLVMValueRef instruction))
{
    LLVMValueRef *found = NULL;
    for_each_function (function, module)
        for_each_instruction_in (instruction, function)
            if (test(instruction))
                arrput(found, instruction);
    return found;
}

LLVMValueRef *static_loop_starts(LLVMModuleRef module)
{
    return instructions_where(module, starts_static_loop);
}

LLVMValueRef *dispatched_loop_starts(LLVMModuleRef module)
{
    return instructions_where(module, starts_dispatched_loop);
}

LLVMValueRef *distribute_loop_starts(LLVMModuleRef module)
{
    return instructions_where(module, starts_distribute_loop);
}

int test_of_loop(const struct graph *graph, int header)
{
    for (int n = header; n < graph->nodes[header].loop_end; n++) {
        const int *successors = graph->nodes[n].successors;
        if (arrlen(successors) == 2 && !loop_contains(graph, header, successors[1]))
            return loop_contains(graph, header, successors[0]) ? n : NO_NODE;
    }
    return NO_NODE;
}

bool has_signed_counter(LLVMValueRef start)
{
    return !strchr(strrchr(name_of(callee_of(start)), '_'), 'u');
}

LLVMValueRef *steps_of(LLVMValueRef start)
{
    LLVMValueRef *steps = NULL;
    for_each_instruction_in (step, function_of(start))
        if (LLVMGetInstructionOpcode(step) == LLVMAdd &&
            is_load_of(LLVMGetOperand(step, 1), LLVMGetOperand(start, LOOP_STRIDE)))
            arrput(steps, step);
    return steps;
}

void saturate_steps(struct compilation *compilation, LLVMValueRef start)
{
    const char *addition = has_signed_counter(start) ? "llvm.sadd.sat" : "llvm.uadd.sat";
    LLVMValueRef *steps = steps_of(start);
    for_each_item (step, steps) {
        emit_before(compilation, *step);
        replace_and_erase(*step, emit_intrinsic(compilation, addition, LLVMTypeOf(*step),
                                                VALUES(LLVMGetOperand(*step, 0), LLVMGetOperand(*step, 1))));
    }
    arrfree(steps);
}
