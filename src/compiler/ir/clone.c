#include "compiler/ir/clone.h"

#include "compiler/ir/graph.h"

struct copy {
    LLVMValueRef key;
    LLVMValueRef value;
};

static LLVMValueRef copy_of(struct copy *copies, LLVMValueRef original)
{
    ptrdiff_t found = hmgeti(copies, original);
    return found < 0 ? original : copies[found].value;
}

static void connect_operands(struct copy *copies, LLVMValueRef original)
{
    LLVMValueRef copy = copy_of(copies, original);
    for (int i = 0; i < LLVMGetNumOperands(original); i++) {
        LLVMValueRef operand = copy_of(copies, LLVMGetOperand(original, i));
        if (!LLVMIsAPHINode(original)) {
            LLVMSetOperand(copy, i, operand);
            continue;
        }
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(original, i);
        LLVMBasicBlockRef copied_from = LLVMValueAsBasicBlock(copy_of(copies, LLVMBasicBlockAsValue(from)));
        if (copied_from != from)
            LLVMAddIncoming(copy, &operand, &copied_from, 1);
    }
}

LLVMValueRef clone_reachable_code(LLVMValueRef function, const char *name)
{
    LLVMContextRef context = LLVMGetValueContext(function);
    LLVMValueRef clone =
        LLVMAddFunction(LLVMGetGlobalParent(function), name, LLVMGlobalGetValueType(function));
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    struct graph graph = graph_of(function);
    struct copy *copies = NULL;
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        hmput(copies, LLVMGetParam(function, i), LLVMGetParam(clone, i));
    for_each_item (node, graph.nodes) {
        LLVMBasicBlockRef block = LLVMAppendBasicBlockInContext(context, clone, "");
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
    for_each_item (node, graph.nodes)
        for_each_instruction (original, node->block)
            connect_operands(copies, original);
    hmfree(copies);
    graph_free(&graph);
    LLVMDisposeBuilder(builder);
    return clone;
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
