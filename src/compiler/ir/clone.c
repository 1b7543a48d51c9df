#include "compiler/ir/clone.h"

struct copy {
    LLVMValueRef key;
    LLVMValueRef value;
};

static LLVMValueRef copy_of(struct copy *copies, LLVMValueRef original)
{
    ptrdiff_t found = hmgeti(copies, original);
    return found < 0 ? original : copies[found].value;
}

static LLVMBasicBlockRef copy_of_block(struct copy *copies, LLVMBasicBlockRef block)
{
    return LLVMValueAsBasicBlock(copy_of(copies, LLVMBasicBlockAsValue(block)));
}

static void connect_operands(const struct graph *graph, struct copy *copies, LLVMValueRef original)
{
    LLVMValueRef copy = copy_of(copies, original);
    for (int i = 0; i < LLVMGetNumOperands(original); i++) {
        LLVMValueRef operand = copy_of(copies, LLVMGetOperand(original, i));
        if (!LLVMIsAPHINode(original)) {
            LLVMSetOperand(copy, i, operand);
            continue;
        }
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(original, i);
        LLVMBasicBlockRef copied_from = copy_of_block(copies, from);
        if (node_of_block(graph, from) != NO_NODE)
            LLVMAddIncoming(copy, &operand, &copied_from, 1);
    }
}

static struct copy *copy_nodes(const struct graph *graph, int first, int end, LLVMValueRef function,
                               struct copy *copies)
{
    LLVMContextRef context = LLVMGetValueContext(function);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    for (const struct node *node = graph->nodes + first; node < graph->nodes + end; node++) {
        LLVMBasicBlockRef block = LLVMAppendBasicBlockInContext(context, function, "");
        hmput(copies, LLVMBasicBlockAsValue(node->block), LLVMBasicBlockAsValue(block));
        LLVMPositionBuilderAtEnd(builder, block);
        for_each_instruction (original, node->block) {
            LLVMValueRef copy = LLVMIsAPHINode(original) ? LLVMBuildPhi(builder, LLVMTypeOf(original), "")
                                                         : LLVMInstructionClone(original);
            if (!LLVMIsAPHINode(original))
                LLVMInsertIntoBuilder(builder, copy);
            hmput(copies, original, copy);
        }
    }
    for (int n = first; n < end; n++)
        for_each_instruction (original, graph->nodes[n].block)
            connect_operands(graph, copies, original);
    LLVMDisposeBuilder(builder);
    return copies;
}

LLVMValueRef clone_reachable_code(LLVMValueRef function, const char *name)
{
    LLVMValueRef clone =
        LLVMAddFunction(LLVMGetGlobalParent(function), name, LLVMGlobalGetValueType(function));
    struct graph graph = graph_of(function);
    struct copy *copies = NULL;
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        hmput(copies, LLVMGetParam(function, i), LLVMGetParam(clone, i));
    copies = copy_nodes(&graph, 0, graph.count, clone, copies);
    hmfree(copies);
    graph_free(&graph);
    return clone;
}

LLVMBasicBlockRef clone_loop(const struct graph *graph, int header)
{
    LLVMBasicBlockRef start = graph->nodes[header].block;
    struct copy *copies =
        copy_nodes(graph, header, graph->nodes[header].loop_end, LLVMGetBasicBlockParent(start), NULL);
    for (int n = header; n < graph->nodes[header].loop_end; n++) {
        LLVMBasicBlockRef from = graph->nodes[n].block, copied_from = copy_of_block(copies, from);
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(from);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
            LLVMBasicBlockRef to = LLVMGetSuccessor(branch, i);
            if (copy_of_block(copies, to) != to)
                continue;
            for_each_phi (phi, to)
                LLVMAddIncoming(phi, (LLVMValueRef[]){copy_of(copies, incoming_value(phi, from))},
                                &copied_from, 1);
        }
    }
    start = copy_of_block(copies, start);
    hmfree(copies);
    return start;
}

void delete_body(LLVMValueRef function)
{
    for_each_instruction_in (instruction, function) {
        if (LLVMGetFirstUse(instruction))
            LLVMReplaceAllUsesWith(instruction, LLVMGetPoison(LLVMTypeOf(instruction)));
        LLVMInstructionEraseFromParent(instruction);
    }
    for_each_block (block, function)
        LLVMDeleteBasicBlock(block);
}
