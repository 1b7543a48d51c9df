#define STB_DS_IMPLEMENTATION
#include "compiler/ir/ir.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

void *zeroed_array(ptrdiff_t count, size_t item_bytes)
{
    void *array = stbds_arrgrowf(NULL, item_bytes, 0, count + 1);
    stbds_header(array)->length = count;
    return memset(array, 0, count * item_bytes);
}

static LLVMValueRef first_from(LLVMBasicBlockRef block)
{
    while (block && !LLVMGetFirstInstruction(block))
        block = LLVMGetNextBasicBlock(block);
    return block ? LLVMGetFirstInstruction(block) : NULL;
}

LLVMValueRef first_in_function(LLVMValueRef function)
{
    return first_from(LLVMGetFirstBasicBlock(function));
}

LLVMValueRef next_in_function(LLVMValueRef instruction)
{
    LLVMValueRef next = LLVMGetNextInstruction(instruction);
    return next ? next : first_from(LLVMGetNextBasicBlock(LLVMGetInstructionParent(instruction)));
}

LLVMValueRef first_phi(LLVMBasicBlockRef block)
{
    return LLVMIsAPHINode(LLVMGetFirstInstruction(block));
}

LLVMValueRef next_phi(LLVMValueRef phi)
{
    return LLVMIsAPHINode(LLVMGetNextInstruction(phi));
}

LLVMValueRef first_after_phis(LLVMBasicBlockRef block)
{
    LLVMValueRef instruction = LLVMGetFirstInstruction(block);
    while (LLVMIsAPHINode(instruction))
        instruction = LLVMGetNextInstruction(instruction);
    return instruction;
}

LLVMValueRef first_that_may_use(LLVMValueRef instruction)
{
    return LLVMIsAPHINode(instruction) ? first_after_phis(LLVMGetInstructionParent(instruction))
                                       : LLVMGetNextInstruction(instruction);
}

LLVMValueRef function_of(LLVMValueRef instruction)
{
    return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

const char *name_of(LLVMValueRef value)
{
    size_t length;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? name : "";
}

bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

LLVMValueRef callee_of(LLVMValueRef value)
{
    return LLVMIsACallInst(value) ? LLVMIsAFunction(LLVMGetCalledValue(value)) : NULL;
}

bool is_call_to(LLVMValueRef value, const char *name)
{
    LLVMValueRef callee = callee_of(value);
    return callee && strcmp(name_of(callee), name) == 0;
}

LLVMValueRef *users_of(LLVMValueRef value)
{
    LLVMValueRef *users = NULL;
    for_each_use (use, value)
        arrput(users, LLVMGetUser(use));
    return users;
}

void replace_and_erase(LLVMValueRef instruction, LLVMValueRef replacement)
{
    LLVMReplaceAllUsesWith(instruction, replacement);
    LLVMInstructionEraseFromParent(instruction);
}

void replace_operand(LLVMValueRef user, LLVMValueRef old_value, LLVMValueRef new_value)
{
    for (int i = 0; i < LLVMGetNumOperands(user); i++)
        if (LLVMGetOperand(user, i) == old_value)
            LLVMSetOperand(user, i, new_value);
}

static unsigned attribute_kind(const char *name)
{
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

bool has_attribute(LLVMValueRef holder, LLVMAttributeIndex index, const char *name)
{
    unsigned kind = attribute_kind(name);
    if (LLVMIsAFunction(holder))
        return kind ? LLVMGetEnumAttributeAtIndex(holder, index, kind)
                    : LLVMGetStringAttributeAtIndex(holder, index, name, strlen(name));
    return kind ? LLVMGetCallSiteEnumAttribute(holder, index, kind)
                : LLVMGetCallSiteStringAttribute(holder, index, name, strlen(name));
}

void add_attribute(LLVMValueRef holder, LLVMAttributeIndex index, const char *name, uint64_t value)
{
    LLVMContextRef context = LLVMGetValueContext(holder);
    unsigned kind = attribute_kind(name);
    LLVMAttributeRef attribute = kind ? LLVMCreateEnumAttribute(context, kind, value)
                                      : LLVMCreateStringAttribute(context, name, strlen(name), "", 0);
    if (LLVMIsAFunction(holder))
        LLVMAddAttributeAtIndex(holder, index, attribute);
    else
        LLVMAddCallSiteAttribute(holder, index, attribute);
}

void remove_attribute(LLVMValueRef holder, LLVMAttributeIndex index, const char *name)
{
    unsigned kind = attribute_kind(name);
    if (LLVMIsAFunction(holder) && kind)
        LLVMRemoveEnumAttributeAtIndex(holder, index, kind);
    else if (LLVMIsAFunction(holder))
        LLVMRemoveStringAttributeAtIndex(holder, index, name, strlen(name));
    else if (kind)
        LLVMRemoveCallSiteEnumAttribute(holder, index, kind);
    else
        LLVMRemoveCallSiteStringAttribute(holder, index, name, strlen(name));
}

static unsigned metadata_kind(LLVMValueRef instruction, const char *name)
{
    return LLVMGetMDKindIDInContext(LLVMGetValueContext(instruction), name, strlen(name));
}

LLVMValueRef metadata_of(LLVMValueRef instruction, const char *kind)
{
    return LLVMGetMetadata(instruction, metadata_kind(instruction, kind));
}

void set_metadata(LLVMValueRef instruction, const char *kind, LLVMValueRef node)
{
    LLVMSetMetadata(instruction, metadata_kind(instruction, kind), node);
}

void position_before(LLVMBuilderRef builder, LLVMValueRef instruction)
{
    LLVMPositionBuilderBefore(builder, instruction);
    LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(instruction));
}

void freeze_result(LLVMBuilderRef builder, LLVMValueRef instruction)
{
    position_before(builder, first_that_may_use(instruction));
    LLVMValueRef frozen = LLVMBuildFreeze(builder, instruction, "");
    LLVMReplaceAllUsesWith(instruction, frozen);
    LLVMSetOperand(frozen, 0, instruction);
}

LLVMValueRef build_call(LLVMBuilderRef builder, LLVMValueRef function, LLVMValueRef *arguments,
                        unsigned count)
{
    LLVMValueRef call =
        LLVMBuildCall2(builder, LLVMGlobalGetValueType(function), function, arguments, count, "");
    LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(function));
    return call;
}

LLVMValueRef incoming_value(LLVMValueRef phi, LLVMBasicBlockRef from)
{
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
        if (LLVMGetIncomingBlock(phi, i) == from)
            return LLVMGetIncomingValue(phi, i);
    return NULL;
}

void redirect_phis(LLVMBasicBlockRef block, LLVMBasicBlockRef from, LLVMBasicBlockRef to)
{
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetValueContext(LLVMBasicBlockAsValue(block)));
    for_each_phi (phi, block) {
        if (!incoming_value(phi, from))
            continue;
        position_before(builder, phi);
        LLVMValueRef rebuilt = LLVMBuildPhi(builder, LLVMTypeOf(phi), "");
        for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
            LLVMValueRef value = LLVMGetIncomingValue(phi, i);
            LLVMBasicBlockRef source =
                LLVMGetIncomingBlock(phi, i) == from ? to : LLVMGetIncomingBlock(phi, i);
            if (source)
                LLVMAddIncoming(rebuilt, &value, &source, 1);
        }
        replace_and_erase(phi, rebuilt);
    }
    LLVMDisposeBuilder(builder);
}

LLVMBasicBlockRef split_block_before(LLVMValueRef instruction)
{
    LLVMContextRef context = LLVMGetValueContext(instruction);
    LLVMBasicBlockRef head = LLVMGetInstructionParent(instruction);
    LLVMBasicBlockRef tail = LLVMAppendBasicBlockInContext(context, function_of(instruction), "");
    LLVMMoveBasicBlockAfter(tail, head);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderAtEnd(builder, tail);
    FOR_EACH_IN_LIST(LLVMValueRef, moved, instruction, LLVMGetNextInstruction)
    {
        LLVMInstructionRemoveFromParent(moved);
        LLVMInsertIntoBuilder(builder, moved);
    }
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(tail);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++)
        redirect_phis(LLVMGetSuccessor(terminator, i), head, tail);
    LLVMPositionBuilderAtEnd(builder, head);
    LLVMBuildBr(builder, tail);
    LLVMDisposeBuilder(builder);
    return tail;
}

LLVMBasicBlockRef only_predecessor(LLVMBasicBlockRef block)
{
    return LLVMGetInstructionParent(LLVMGetUser(LLVMGetFirstUse(LLVMBasicBlockAsValue(block))));
}

LLVMModuleRef module_at(LLVMBuilderRef builder)
{
    return LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
}

void forbid_unrolling(LLVMValueRef back_branch)
{
    static const char hint[] = "llvm.loop.unroll.disable";
    LLVMContextRef context = LLVMGetValueContext(back_branch);
    LLVMMetadataRef text = LLVMMDStringInContext2(context, hint, strlen(hint));
    /* A loop's identity is a node whose first operand is the node itself. */
    LLVMMetadataRef self = LLVMTemporaryMDNode(context, NULL, 0);
    LLVMMetadataRef operands[] = {self, LLVMMDNodeInContext2(context, &text, 1)};
    LLVMValueRef loop =
        LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, operands, COUNT_OF(operands)));
    LLVMMetadataReplaceAllUsesWith(self, LLVMValueAsMetadata(loop));
    set_metadata(back_branch, "llvm.loop", loop);
}

#define VECTOR_HINT "llvm.loop.vectorize."

bool asks_for_vectors(LLVMValueRef back_branch)
{
    LLVMValueRef loop = metadata_of(back_branch, "llvm.loop");
    for (unsigned i = 1; loop && i < LLVMGetMDNodeNumOperands(loop); i++) {
        LLVMValueRef hint = LLVMIsAMDNode(LLVMGetOperand(loop, i));
        LLVMValueRef name = hint && LLVMGetMDNodeNumOperands(hint) > 0 ? LLVMGetOperand(hint, 0) : NULL;
        unsigned length;
        const char *text = name ? LLVMGetMDString(name, &length) : NULL;
        if (text && length > strlen(VECTOR_HINT) && starts_with(text, VECTOR_HINT))
            return true;
    }
    return false;
}

LLVMMetadataRef location_for(LLVMValueRef instruction, LLVMValueRef function)
{
    LLVMMetadataRef location = instruction ? LLVMInstructionGetDebugLoc(instruction) : NULL;
    if (location || !LLVMGetSubprogram(function))
        return location;
    return LLVMDIBuilderCreateDebugLocation(LLVMGetValueContext(function), 0, 0, LLVMGetSubprogram(function),
                                            NULL);
}

void set_number(LLVMModuleRef module, const char *name, uint32_t number)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMMetadataRef value = LLVMValueAsMetadata(LLVMConstInt(LLVMInt32TypeInContext(context), number, false));
    LLVMAddNamedMetadataOperand(module, name,
                                LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, &value, 1)));
}

uint32_t number_of(LLVMModuleRef module, const char *name, uint32_t otherwise)
{
    LLVMValueRef *nodes = zeroed_array(LLVMGetNamedMetadataNumOperands(module, name), sizeof *nodes);
    LLVMGetNamedMetadataOperands(module, name, nodes);
    LLVMValueRef number = arrlen(nodes) > 0 && LLVMGetMDNodeNumOperands(nodes[0]) > 0
                              ? LLVMIsAConstantInt(LLVMGetOperand(nodes[0], 0))
                              : NULL;
    arrfree(nodes);
    return number ? (uint32_t)LLVMConstIntGetZExtValue(number) : otherwise;
}
